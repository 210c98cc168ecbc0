// An HTTP server that clusters the 200 search hits of each request, and clients that never pause.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { createHistogram } from 'node:perf_hooks';
import { kMedoids } from 'exemplars';
import type { Answer, Points } from '../index.js';

const HIT_COUNT = 200;
const WARM_UP_MS = 1000;
const MEASURED_MS = 5000;

/** The clients are bare sockets in the same process, so their CPU time is counted too. */
export async function measureClusteringServer(
  { data, shape }: Points,
  clientCount: number,
): Promise<Answer> {
  const [rowCount, width] = shape;
  const server = createServer(async (request, response) => {
    const first = (Number(request.url?.slice(1)) * HIT_COUNT) % rowCount;
    const hits = {
      data: data.subarray(first * width, (first + HIT_COUNT) * width),
      shape: [HIT_COUNT, width],
    };
    const { medoids, sizes } = await kMedoids(hits, { k: 10, metric: 'cosine' });
    response.end(JSON.stringify({ medoids, sizes }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  let requestCount = 0;
  const latencies = createHistogram();
  const runClient = async (deadline: number): Promise<void> => {
    const socket = connect({ port, host: '127.0.0.1', noDelay: true });
    while (performance.now() < deadline) {
      const start = process.hrtime.bigint();
      socket.write(`GET /${requestCount++} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
      await once(socket, 'data');
      latencies.record(process.hrtime.bigint() - start);
    }
    socket.end();
  };
  const runClients = (milliseconds: number): Promise<unknown> =>
    Promise.all(
      Array.from({ length: clientCount }, () => runClient(performance.now() + milliseconds)),
    );

  await runClients(WARM_UP_MS);
  latencies.reset();
  const startUsage = process.cpuUsage();
  await runClients(MEASURED_MS);
  const { user, system } = process.cpuUsage(startUsage);
  server.close();
  return {
    'requests a second': Math.round((1000 * latencies.count) / MEASURED_MS),
    'p99, ms': Number((latencies.percentile(99) / 1e6).toFixed(1)),
    'CPU a request, ms': Number(((user + system) / 1000 / latencies.count).toFixed(2)),
  };
}
