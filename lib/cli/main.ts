#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, CommanderError } from 'commander';
import { ExemplarsError } from '../errors.js';
import { getPackageRoot } from '../native/loader.js';
import { addCommand, type CommandDefinition } from './command.js';
import { createUsageError, formatCliMessage } from './errors.js';
import { print, sanitizeText } from './terminal.js';

const COMMANDS: Record<string, () => Promise<{ command: CommandDefinition }>> = {
  medoid: () => import('./commands/medoid.js'),
  kmedoids: () => import('./commands/kmedoids.js'),
  select: () => import('./commands/select.js'),
  archetypes: () => import('./commands/archetypes.js'),
  coreset: () => import('./commands/coreset.js'),
  median: () => import('./commands/median.js'),
  apply: () => import('./commands/apply.js'),
  inspect: () => import('./commands/inspect.js'),
  worker: () => import('./commands/worker.js'),
};

const EXIT_STATUS = { success: 0, failure: 1, usage: 2 };
const USAGE_CODES = ['ERR_USAGE', 'ERR_INVALID_OPTION'];

const HELP_FOOTER = `
FILE is CSV, TSV, JSON, JSON Lines, .npy, Parquet, Arrow or .xlsx, gzipped or not; - is stdin.
For the options of a command: exemplars COMMAND --help`;

async function runProgram([first = 'help', ...rest]: string[]): Promise<void> {
  const args = first === 'help' ? [...rest, '--help'] : [first, ...rest];
  const { version } = JSON.parse(readFileSync(join(getPackageRoot(), 'package.json'), 'utf8'));
  let helpText = '';
  const program = new Command('exemplars')
    .description('Finds the representatives of a data set.')
    .version(version, '-v, --version', 'Show the version')
    .helpOption('-h, --help', 'Show this help')
    .helpCommand(false)
    .addHelpText('after', HELP_FOOTER)
    .enablePositionalOptions()
    .configureOutput({ writeOut: (text) => (helpText += text), outputError() {} })
    .exitOverride();
  // Loading only the named command keeps start-up short.
  for (const name of Object.hasOwn(COMMANDS, args[0]) ? [args[0]] : Object.keys(COMMANDS)) {
    addCommand(program, name, (await COMMANDS[name]()).command);
  }
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return print(helpText);
    // A misplaced URL may hold a password.
    throw createUsageError(error.message.replace(/^error: /, '').replace(/:\/\/.*'/s, "://…'"));
  }
}

/** Prints an expected error and returns the exit status. */
async function reportError(error: NodeJS.ErrnoException): Promise<number> {
  const { code = '', message, syscall } = error;
  // A reader such as `head` may close the pipe early.
  if (code === 'EPIPE') return EXIT_STATUS.success;
  if (!(error instanceof ExemplarsError) && !syscall) throw error;
  const text = error instanceof ExemplarsError ? formatCliMessage(error.parts) : message;
  await print(`exemplars: ${sanitizeText(text)} [${code}]\n`, 'stderr');
  return USAGE_CODES.includes(code) ? EXIT_STATUS.usage : EXIT_STATUS.failure;
}

// An open standard input would otherwise keep the process alive.
runProgram(process.argv.slice(2))
  .then(() => EXIT_STATUS.success, reportError)
  .then(process.exit);
