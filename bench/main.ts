// `npm run bench`: runs the suites in bench/suites and prints Markdown.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { MissingData } from './data/files.js';
import { contest } from './harness/contest.js';
import type { Case, Results, Suite } from './harness/suite.js';
import { outcomeTable } from './harness/table.js';
import { problems } from './harness/verdict.js';

const DEFAULT_CAP_SECONDS = 60;

const folder = new URL('suites/', import.meta.url);
const suites = readdirSync(folder)
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'));

const USAGE = `Usage: npm run bench -- [SUITE...] [options]

Suites: ${suites.join(', ')}

  --data DIR      also run the cases that need this folder of public data sets
  --only PATTERN  run the cases whose names match, slow ones too
  --who PATTERN   run the contenders whose names match
  --all           run the slow cases too
  --threads N     threads for every contender (default: all cores)
  --cap SECONDS   stop a call that takes longer (default: ${DEFAULT_CAP_SECONDS})
  --list          print the cases and run nothing`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: 'string' },
    only: { type: 'string' },
    who: { type: 'string' },
    all: { type: 'boolean' },
    threads: { type: 'string' },
    cap: { type: 'string' },
    list: { type: 'boolean' },
    help: { type: 'boolean' },
  },
});

function isWanted({ name, slow }: Case): boolean {
  if (options.only) return new RegExp(options.only, 'i').test(name);
  return Boolean(options.all || options.list || !slow);
}

async function runSuite(name: string): Promise<void> {
  const suite = new URL(`${name}.ts`, folder).href;
  const { cases, summarize }: Suite = await import(suite);
  const who = new RegExp(options.who ?? '', 'i');
  const results: Results = {};
  console.log(`## ${name}\n`);
  for (const entry of cases.filter(isWanted)) {
    const threads = Number(entry.threads ?? options.threads ?? availableParallelism());
    const cap = Number(options.cap ?? entry.cap ?? DEFAULT_CAP_SECONDS);
    console.log(`### ${entry.name} (${threads} ${threads === 1 ? 'thread' : 'threads'})\n`);
    if (options.list) continue;
    try {
      const outcomes = await contest(entry, { suite, threads, cap, who });
      results[entry.name] = outcomes;
      console.log(`${outcomeTable(outcomes)}\n`);
      for (const problem of problems(entry, outcomes)) {
        console.log(`**Problem:** ${problem}\n`);
        process.exitCode = 1;
      }
    } catch (error) {
      if (!(error instanceof MissingData)) throw error;
      console.log(`Skipped: ${error.message}.\n`);
    }
  }
  if (Object.keys(results).length > 0) await summarize?.(results);
}

if (options.help || positionals.some((name) => !suites.includes(name))) {
  console.error(USAGE);
  process.exit(options.help ? 0 : 2);
}
// An orderly exit removes the current case's input, which can be gigabytes.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
// npm runs scripts from the package's root; INIT_CWD is where the user stands.
if (options.data) process.env.EXEMPLARS_DATA = resolve(process.env.INIT_CWD ?? '', options.data);
console.log(
  `${cpus()[0].model.trim()}, ${availableParallelism()} cores, Node ${process.version}\n`,
);
for (const name of positionals.length > 0 ? positionals : suites) await runSuite(name);
