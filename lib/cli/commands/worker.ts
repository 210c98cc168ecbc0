import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { startWorker, workerSchema } from '../../bullmq/worker.js';
import { toFileError } from '../../io/source.js';
import { requireOption } from '../../schema/option.js';
import { stringOption } from '../../schema/validators.js';
import type { CommandDefinition } from '../command.js';
import { selectFlags } from '../flags.js';
import { sanitizeText } from '../terminal.js';

const { root, queue, tempDir } = workerSchema;
const flags = {
  ...selectFlags(workerSchema),
  redis: stringOption.withFlag('The server (default: REDIS_URL, which hides it from ps)', 'URL'),
  root: root.withFlag('The directory of the shards; no file outside it is opened', 'DIR'),
  queue: queue.withFlag('The queue to serve', 'NAME'),
  tempDir: tempDir.withFlag('Where shards that need parsing are kept', 'DIR'),
  tlsCa: stringOption.withFlag('For rediss://, the authorities to trust, as PEM', 'FILE'),
  tlsCert: stringOption.withFlag('The client certificate, as PEM', 'FILE'),
  tlsKey: stringOption.withFlag("The client certificate's private key, as PEM", 'FILE'),
  tlsServername: stringOption.withFlag("The name in the server's certificate", 'NAME'),
};

async function readPem(path: string | undefined): Promise<Buffer | undefined> {
  if (path === undefined) return undefined;
  return readFile(path).catch((error) => Promise.reject(toFileError(path, error)));
}

export const command: CommandDefinition<typeof flags> = {
  summary: 'Works on shards of a data set for callers on other machines',
  operands: [],
  flags,
  examples: ['--redis redis://localhost:6379 --root /data/shards'],
  async run(_, { tlsCa, tlsCert, tlsKey, tlsServername: servername, ...options }) {
    const redis = requireOption(options.redis ?? (process.env.REDIS_URL || undefined), 'redis');
    const [ca, cert, key] = await Promise.all([tlsCa, tlsCert, tlsKey].map(readPem));
    const tls = (ca ?? cert ?? key ?? servername) ? { ca, cert, key, servername } : undefined;
    const log = (line: string): void => console.error(sanitizeText(line));
    // The first signal removes both listeners, so that a second one ends the process immediately.
    const listeners = new AbortController();
    const signals = ['SIGINT', 'SIGTERM'].map((name) => once(process, name, listeners));
    const signalled = Promise.race(signals).then(() => listeners.abort());
    const worker = await Promise.race([startWorker({ ...options, redis, tls, log }), signalled]);
    if (!worker) return;
    log(`Ready for jobs on the shards in ${options.root}`);
    await signalled;
    await worker.close();
  },
};
