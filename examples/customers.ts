// Customer archetypes over HTTP: fit once, then answer "what mixture is this customer?".
// The work runs off the event loop, so the server stays free for other requests.
//
//   npx tsx examples/customers.ts            sends itself one request and exits
//   npx tsx examples/customers.ts --serve    keeps running, with a report at /
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { archetypes, ExemplarsError } from 'exemplars';
import { report } from 'exemplars/report';

// Made-up customers: part regular, part big spender, part bargain hunter.
const customers = Array.from({ length: 20_000 }, () => {
  const parts = [0, 1, 2].map(() => Math.random() ** 3);
  const [regular, spender, hunter] = parts.map((part) => part / (parts[0] + parts[1] + parts[2]));
  return {
    orders: Math.round(48 * regular + 4 * spender + 12 * hunter),
    basket: Math.round(35 * regular + 420 * spender + 20 * hunter),
    coupons: Math.round(3 * regular + 30 * hunter),
  };
});

const columns = ['orders', 'basket', 'coupons'];
const model = await archetypes(customers, { k: 3, columns, standardize: true });
const page = await report(model, customers, { title: 'customers' });

const server = createServer(async (request, response) => {
  const send = (status: number, body: object) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  try {
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost');
    if (pathname === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    if (pathname !== '/mixture') return send(404, { error: 'Try / or /mixture' });

    const customer = columns.map((name) => Number(searchParams.get(name) || Number.NaN));
    const { mixtures } = await model.transform([customer], { signal: AbortSignal.timeout(5000) });
    send(200, { mixture: [...mixtures.row(0)] });
  } catch (error) {
    send(error instanceof ExemplarsError ? 400 : 500, { error: String(error) });
  }
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const toRecord = (row: number[]) =>
  Object.fromEntries(columns.map((name, column) => [name, Math.round(row[column])]));
console.table(model.archetypes.toArray().map(toRecord));

const url = `${origin}/mixture?orders=30&basket=150&coupons=5`;
const response = await fetch(url);
if (!response.ok) throw new Error(await response.text());
console.log(url, await response.json());

if (process.argv.includes('--serve')) console.log(`The report is at ${origin}/`);
else server.close();
