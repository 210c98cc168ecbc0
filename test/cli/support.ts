import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { createTempDirectory } from '../io/support.js';

export const MAIN = resolve('dist/cli/main.cjs');

/** The built command, run in a temporary directory. Arguments are separated by spaces. */
export function createCli(files = {}) {
  const { directory, saveFile } = createTempDirectory();
  for (const [name, contents] of Object.entries(files)) saveFile(name, contents);
  const run = (line, options) =>
    spawnSync(process.execPath, [MAIN, ...line.split(' ').filter(Boolean)], {
      cwd: directory,
      encoding: 'utf8',
      ...options,
    });
  const runText = (line, options) => {
    const { status, stdout, stderr } = run(line, options);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const runJson = (line, options) => JSON.parse(runText(`${line} --json`, options));
  const readFile = (name) => readFileSync(join(directory, name), 'utf8');
  return { directory, saveFile, run, runText, runJson, readFile };
}
