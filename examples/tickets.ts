// Support tickets in SQLite, with their embeddings as BLOBs: daily topics that keep their numbers,
// and a search endpoint that reranks its hits for variety.
//
//   npx tsx examples/tickets.ts            sends itself one request and exits
//   npx tsx examples/tickets.ts --serve    keeps running
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { KMedoidsModel, kMedoids, selectExemplars } from 'exemplars';
import sqlite from 'node-sqlite3-wasm';

type Ticket = { id: number; text: string; embedding: Uint8Array };

const VECTORS = { columns: ['embedding'], dtype: 'float32', metric: 'cosine' } as const;

/** Stands in for an embedding model: a unit vector of hashed character trigrams. */
function embedText(text: string): Float32Array {
  const vector = new Float32Array(256);
  const bytes = Buffer.from(`  ${text.toLowerCase()} `);
  for (let start = 0; start + 3 <= bytes.length; start++) {
    vector[Math.imul(bytes.readUIntLE(start, 3), 0x9e3779b1) >>> 24]++;
  }
  const norm = Math.hypot(...vector);
  return vector.map((value) => value / norm);
}

/** Stands in for a vector extension's function. */
function computeDotProduct(left: unknown, right: unknown): number {
  const [a, b] = [left, right].map(
    (blob) => new Float32Array(Uint8Array.from(blob as Uint8Array).buffer),
  );
  return a.reduce((sum, value, column) => sum + value * b[column], 0);
}

const toBlob = (text: string): Uint8Array => new Uint8Array(embedText(text).buffer);

const database = new sqlite.Database();
database.function('dot', computeDotProduct);
database.exec(`
  CREATE TABLE tickets (id INTEGER PRIMARY KEY, text TEXT, embedding BLOB, topic INTEGER);
  CREATE TABLE models (day INTEGER PRIMARY KEY, json TEXT)`);

function insertMadeUpTickets(count: number): void {
  const pick = (choices: string[]): string => choices[Math.floor(Math.random() * choices.length)];
  const problems = [
    'the password reset email never arrives',
    'my parcel has not been delivered',
    'my credit card was charged twice',
    'the mobile app crashes on launch',
  ];
  for (let index = 0; index < count; index++) {
    const text = `${pick(['Hi', 'Help', 'Urgent', 'Again'])}, ${pick(problems)}${pick(['', ' today', ', thanks'])}`;
    database.run('INSERT INTO tickets (text, embedding) VALUES (?, ?)', [text, toBlob(text)]);
  }
}

/** The daily job. Starting from the last saved model keeps each topic's number. */
async function updateTopics(day: number): Promise<void> {
  const tickets = database.all('SELECT id, text, embedding FROM tickets') as Ticket[];
  const saved = database.get('SELECT json FROM models ORDER BY day DESC');
  const init = saved ? KMedoidsModel.fromJSON(saved.json as string) : undefined;
  const model = await kMedoids(tickets, { ...VECTORS, k: 4, init });

  database.exec('BEGIN');
  database.run('INSERT INTO models VALUES (?, ?)', [day, JSON.stringify(model)]);
  for (const [row, { id }] of tickets.entries()) {
    database.run('UPDATE tickets SET topic = ? WHERE id = ?', [model.labels[row], id]);
  }
  database.exec('COMMIT');
  for (const [topic, { medoid, size }] of model.clusters.entries()) {
    console.log(`Day ${day}, topic ${topic}: ${size} like "${tickets[medoid].text}"`);
  }
}

/** Five of the 200 nearest tickets, which are relevant and yet unlike each other. */
async function searchTickets(query: string): Promise<object[]> {
  const hits = database.all(
    'SELECT *, dot(embedding, ?) AS score FROM tickets ORDER BY score DESC LIMIT 200',
    [toBlob(query)],
  );
  const signal = AbortSignal.timeout(5000);
  const { indices } = await selectExemplars(hits, { ...VECTORS, k: 5, scores: 'score', signal });
  return indices.map((index) => hits[index]).map(({ id, text, topic }) => ({ id, text, topic }));
}

for (const [day, count] of [300, 30, 30].entries()) {
  insertMadeUpTickets(count);
  await updateTopics(day);
}

const server = createServer(async (request, response) => {
  const send = (status: number, body: object) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  try {
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost');
    const query = searchParams.get('q');
    if (pathname !== '/search' || !query) return send(404, { error: 'Try /search?q=parcel' });
    send(200, await searchTickets(query));
  } catch (error) {
    send(500, { error: String(error) });
  }
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const { port } = server.address() as AddressInfo;
const url = `http://127.0.0.1:${port}/search?q=charged+twice+and+parcel+not+delivered`;
const response = await fetch(url);
if (!response.ok) throw new Error(await response.text());
console.log(url);
console.table(await response.json());

if (!process.argv.includes('--serve')) server.close();
