// Runs a decoder on a worker thread. The libraries for Arrow, Parquet and .xlsx make synchronous
// calls that may take seconds, and a damaged file could make them exhaust the caller's heap.
import { on } from 'node:events';
import { join } from 'node:path';
import * as threads from 'node:worker_threads';
import type { Message } from '../errors.js';
import { type ErrorCode, ExemplarsError } from '../errors.js';
import { getPackageRoot } from '../native/loader.js';
import type { ReadOptions } from '../schema/files.js';
import { toFileError } from './source.js';

export interface DecodeRequest {
  name: string;
  /** A path, or the file's contents. */
  from: string | Uint8Array;
  options: ReadOptions;
}

/** An empty message marks the end of the file. */
interface WorkerMessage<Item> {
  item?: Item;
  progress?: [read: number, size: number | undefined];
  error?: { code: ErrorCode; parts: Message };
}

/** The items that `lib/io/<format>/worker.ts` decodes. It works one item ahead of the caller. */
export async function* decodeInWorker<Item, Request extends DecodeRequest = DecodeRequest>(
  format: 'arrow' | 'parquet' | 'xlsx',
  request: Request,
  outOfMemoryAdvice: string,
): AsyncGenerator<Item, void> {
  const { signal, onBytes, ...options } = request.options;
  // The caller's flags, such as --input-type, need not suit this thread.
  const worker = new threads.Worker(join(getPackageRoot(), `dist/io/${format}/worker.js`), {
    workerData: { ...request, options },
    execArgv: [],
  });
  try {
    worker.postMessage('next');
    for await (const [message] of on(worker, 'message', { signal })) {
      const { item, progress, error } = message as WorkerMessage<Item>;
      if (error) throw new ExemplarsError(error.code, error.parts);
      if (progress) {
        onBytes?.(...progress);
        continue;
      }
      if (!item) return;
      worker.postMessage('next');
      yield item;
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (Object(error).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new ExemplarsError('ERR_TOO_LARGE', `${request.name}: ${outOfMemoryAdvice}`);
  } finally {
    worker.on('error', () => {}); // An error in the item that it was reading ahead is irrelevant.
    await worker.terminate();
  }
}

/** The worker's side of `decodeInWorker`. The buffers of `getViews(item)` are transferred. */
export function serveDecoder<Item, Request extends DecodeRequest>(
  formatName: string,
  decode: (request: Request) => AsyncGenerator<Item, void>,
  getViews: (item: Item) => ArrayBufferView[] = () => [],
): void {
  const request = threads.workerData as Request;
  const post = (message: WorkerMessage<Item>, views: ArrayBufferView[] = []): void => {
    const buffers = new Set(views.map(({ buffer }) => buffer as ArrayBuffer));
    threads.parentPort?.postMessage(message, [...buffers].filter(isTransferable));
  };
  request.options.onBytes = (...progress) => post({ progress });
  const items = decode(request);
  threads.parentPort?.on('message', async () => {
    try {
      const { value } = await items.next();
      if (value) post({ item: value }, getViews(value));
      else post({});
    } catch (error) {
      const { code, parts } = toDecodeError(request.name, formatName, error);
      post({ error: { code, parts } });
    }
  });
}

export function toDecodeError(name: string, formatName: string, thrown: unknown): ExemplarsError {
  const error = toFileError(name, thrown) as Error;
  if (error instanceof ExemplarsError) return error;
  const message = `${name}: cannot be read as ${formatName} (${error.message})`;
  return new ExemplarsError('ERR_FILE_FORMAT', message);
}

/** `runJob` marks buffers on some systems. Node 20 then copies them; later versions would throw. */
function isTransferable(buffer: ArrayBuffer): boolean {
  return !Object(threads).isMarkedAsUntransferable?.(buffer);
}
