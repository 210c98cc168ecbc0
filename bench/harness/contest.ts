// Runs each contender of a case in a process of its own, so that its peak memory is its own.
//
// A contender writes JSON lines to descriptor 3. It says `{}` when it is ready to be timed, answers
// each number of calls on its standard input with `{ seconds }` until it is told 0, and ends with
// `{ answer }`. So warm-up, repeats and the cap are decided here, once for every language.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { saveInput } from './input.js';
import { peakMemory, resetPeakMemory } from './memory.js';
import { installPython, peerEnvironment, peersFolder } from './python.js';
import type { Answer, Case, Contender, Outcome } from './suite.js';

/** Repeats stop after this long. A first call that takes longer is its own warm-up. */
const BUDGET_SECONDS = 1;
const MAX_SAMPLES = 9;
/** Shorter calls are timed in batches of about this length, which hides the wait between samples. */
const BATCH_SECONDS = 0.02;

export interface Rules {
  /** The URL of the suite's module. */
  suite: string;
  threads: number;
  cap: number;
  /** Picks contenders by name. */
  who: RegExp;
}

export async function contest(entry: Case, rules: Rules): Promise<Record<string, Outcome>> {
  const { suite, threads, cap, who } = rules;
  const folder = mkdtempSync(join(tmpdir(), 'exemplars-bench-'));
  const removeInput = (): void => rmSync(folder, { recursive: true });
  process.once('exit', removeInput);
  try {
    const input = saveInput(await entry.input(), folder);
    const outcomes: Record<string, Outcome> = {};
    for (const [name, contender] of Object.entries(entry.contenders)) {
      if (!who.test(name)) continue;
      const job = { suite, case: entry.name, contender: name, input, threads, earlier: outcomes };
      outcomes[name] = await supervise(start(contender, job), cap);
    }
    return outcomes;
  } finally {
    process.off('exit', removeInput);
    removeInput();
  }
}

function start(contender: Contender<object>, job: { threads: number }): ChildProcess {
  const stdio = ['pipe', 2, 2, 'pipe'] as ['pipe', 2, 2, 'pipe'];
  const runner = join(import.meta.dirname, 'contender');
  if (typeof contender === 'function') {
    const args = ['--expose-gc', '--import', 'tsx', `${runner}.ts`, JSON.stringify(job)];
    return spawn(process.execPath, args, { stdio });
  }
  const call = JSON.stringify({ ...job, ...contender, file: join(peersFolder, contender.file) });
  return spawn(installPython(), [`${runner}.py`, call], {
    stdio,
    env: peerEnvironment(job.threads),
  });
}

async function supervise(child: ChildProcess, cap: number): Promise<Outcome> {
  const pid = child.pid as number;
  const lines = createInterface(child.stdio[3] as Readable)[Symbol.asyncIterator]();
  const outcome: Outcome = { status: 'failed', answer: {} };
  let bytesBefore = 0;

  async function hear(): Promise<{ seconds: number; answer?: Answer }> {
    const { value, done } = await lines.next();
    if (done) throw new ContenderEnded();
    return JSON.parse(value);
  }

  function noteMemory(): void {
    outcome.peakBytes = peakMemory(pid);
    outcome.addedBytes = outcome.peakBytes - bytesBefore;
  }

  async function timeCalls(calls: number): Promise<number> {
    const timer = setTimeout(() => {
      noteMemory();
      Object.assign(outcome, { status: 'capped', seconds: cap });
      child.kill('SIGKILL');
    }, cap * 1000);
    child.stdin?.write(`${calls}\n`);
    return (await hear().finally(() => clearTimeout(timer))).seconds;
  }

  try {
    let { answer } = await hear();
    if (!answer) {
      resetPeakMemory(pid);
      bytesBefore = peakMemory(pid);
      const first = await timeCalls(1);
      noteMemory();
      outcome.seconds = first > BUDGET_SECONDS ? first : await medianSeconds(timeCalls);
      child.stdin?.write('0\n');
      answer = (await hear()).answer;
      if (!answer) throw new Error('A contender may call time() only once');
    }
    const { seconds = outcome.seconds, ...fields } = answer;
    return { ...outcome, status: 'done', seconds: seconds as number | undefined, answer: fields };
  } catch (error) {
    if (error instanceof ContenderEnded) return outcome;
    child.kill('SIGKILL');
    throw error;
  }
}

class ContenderEnded extends Error {}

async function medianSeconds(timeCalls: (calls: number) => Promise<number>): Promise<number> {
  const samples: number[] = [];
  for (let calls = 1, spent = 0; spent < BUDGET_SECONDS && samples.length < MAX_SAMPLES; ) {
    const seconds = await timeCalls(calls);
    spent += seconds;
    samples.push(seconds / calls);
    calls = Math.ceil((BATCH_SECONDS * calls) / seconds);
  }
  return samples.sort((a, b) => a - b)[(samples.length - 1) >> 1];
}
