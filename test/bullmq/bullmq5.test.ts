// Runs the tests of faults and connections again on the older majors in the peer range.
import { expect, it, vi } from 'vitest';
import { loadPeers } from '../../lib/bullmq/connection.js';
import './faults.test.js';
import './redis.test.js';

vi.mock('bullmq', () => import('bullmq5'));
vi.mock('ioredis', () => import('ioredis5'));

it('loads BullMQ 5 and ioredis 5', async () => {
  const { Worker, Redis } = await loadPeers();
  expect(Worker).toBe((await import('bullmq5')).Worker);
  expect(Redis).toBe((await import('ioredis5')).Redis);
});
