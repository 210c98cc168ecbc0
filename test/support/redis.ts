import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Tests that need a server are skipped without one. */
export const hasRedis = spawnSync('redis-server', ['--version']).status === 0;

const host = '127.0.0.1';

export async function findFreePort(): Promise<number> {
  const probe = createServer().listen(0, host);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/**
 * Starts a private Redis server on a loopback port. Without `settings` it persists nothing. If they
 * include `--tls-cert-file`, the port takes only TLS.
 */
export async function startRedis(settings: string[] = [], fixedPort?: number) {
  const port = fixedPort ?? (await findFreePort());
  const isTls = settings.includes('--tls-cert-file');
  const portFlags = isTls ? ['--port', '0', '--tls-port', `${port}`] : ['--port', `${port}`];
  const flags = ['--bind', host, ...portFlags, '--save', '', ...settings];
  const server = spawn('redis-server', flags, {
    cwd: tmpdir(),
    env: { PATH: process.env.PATH }, // Without a preloaded sanitizer.
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  await once(server, 'spawn');
  const exited = once(server, 'exit');
  await new Promise<void>((resolve, reject) => {
    const log = createInterface(server.stdout);
    log.on('line', (line) => line.includes('Ready to accept connections') && resolve());
    exited.then(() => reject(new Error(`redis-server did not start on port ${port}`)));
  });

  async function stop() {
    server.kill('SIGKILL');
    await exited;
  }
  const url = `${isTls ? 'rediss' : 'redis'}://${host}:${port}`;
  return { host, port, url, pid: server.pid as number, stop };
}

/**
 * Writes a self-signed certificate for each of a server named `localhost` and a client. Returns
 * their paths, and the settings of a server that requires that client certificate.
 */
export function createCertificates(directory: string) {
  const [server, client] = ['localhost', 'client'].map((name) => {
    const [cert, key] = ['crt', 'key'].map((extension) => join(directory, `${name}.${extension}`));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1';
    const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=DNS:${name}`];
    execFileSync('openssl', [...request.split(' '), ...subject, '-out', cert, '-keyout', key], {
      env: { PATH: process.env.PATH },
      stdio: 'pipe',
    });
    return { cert, key };
  });
  const settings = ['--tls-cert-file', server.cert, '--tls-key-file', server.key];
  return { server, client, settings: [...settings, '--tls-ca-cert-file', client.cert] };
}
