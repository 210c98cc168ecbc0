import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, linkSync, openSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { encodeNpy } from '../io/support.js';
import { isPosix, isWine } from '../support/platform.js';
import { createRandom, createRows } from '../support/random.js';
import { createCli, MAIN } from './support.js';

const risky = '=name,x\n=1+1,0\n@SUM(A1),1\n"-2+3, ""x""",2\n-4,3\n</script>,4\n';
const { directory, saveFile, run, runText, runJson, readFile } = createCli({
  'risky.csv': risky,
  'path.txt': 'a b\nb c\n',
  'long.npy': encodeNpy(createRows(200_000, 4, createRandom(1).normal)),
});
const listTempFiles = () => readdirSync(directory).filter((name) => name.endsWith('.tmp'));
const spawnCommand = (line) =>
  spawn(process.execPath, [MAIN, ...line.split(' ')], { cwd: directory });

describe('--out', () => {
  it('keeps labels as text in a spreadsheet', () => {
    runText('medoid risky.csv --top 5 --out top.csv');
    expect(readFile('top.csv').split('\n')).toEqual([
      `index,"'=name",energy`,
      `2,"'-2+3, ""x""",1.2`,
      `1,"'@SUM(A1)",1.4`,
      '3,-4,1.4',
      `0,"'=1+1",2`,
      '4,</script>,2',
      '',
    ]);
  });

  it('follows the extension', () => {
    const row = { index: 2, '=name': '-2+3, "x"', energy: 1.2 };
    for (const name of ['top.json', 'top.jsonl', 'top.tsv'])
      runText(`medoid risky.csv --out ${name}`);
    expect(JSON.parse(readFile('top.json'))).toEqual([row]);
    expect(JSON.parse(readFile('top.jsonl'))).toEqual(row);
    expect(readFile('top.tsv')).toMatch(/^index\t/);
    expect(run('medoid risky.csv --out top.xlsx').status).toBe(2);
  });

  it('has standard output to itself', () => {
    const { stdout, stderr } = run('medoid risky.csv --out -');
    expect([stdout.split('\n').length, stderr]).toEqual([
      3,
      expect.stringContaining('Columns used'),
    ]);
  });
});

describe('--json', () => {
  it.each([
    'medoid risky.csv',
    'medoid risky.csv --by 1',
    'medoid path.txt --graph',
    'kmedoids risky.csv -k 2',
    'kmedoids path.txt --graph -k 2',
    'archetypes risky.csv -k 2',
    'coreset risky.csv --size 3',
    'median risky.csv',
  ])('has diagnostics: %s', (line) => {
    expect(runJson(line).diagnostics).toEqual({
      algorithm: expect.any(String),
      iterations: expect.any(Number),
      terminationReason: expect.any(String),
    });
  });
});

describe('--report', () => {
  it.each([
    'medoid risky.csv --standardize --top 5',
    'medoid risky.csv --by 1 --metric manhattan',
    'kmedoids risky.csv -k 5 --standardize',
    'archetypes risky.csv -k 2',
  ])('writes a page in which labels stay text: %s', (line) => {
    runText(`${line} --report page.html`);
    expect(readFile('page.html')).toMatch(/^<!doctype html>.*Columns used: x/is);
    expect(readFile('page.html')).toMatch(/(&lt;|&#60;|\\u003c)\/script/);
  });
});

describe('an output file', () => {
  it('never replaces the input, under any name', () => {
    linkSync(join(directory, 'risky.csv'), join(directory, 'hard.csv'));
    const stdin = openSync(join(directory, 'risky.csv'), 'r');
    for (const files of [
      'risky.csv --out ./risky.csv',
      'risky.csv --out hard.csv',
      '- --out risky.csv',
    ]) {
      expect(run(`medoid ${files}`, { stdio: [stdin] }).stderr).toContain('is an input');
    }
    closeSync(stdin);
    expect(readFile('risky.csv')).toBe(risky);
  });

  it('is checked before the work', () => {
    expect(run('medoid none.csv --out no/such.csv').stderr).toContain('no/such.csv: no such');
    expect(run('archetypes none.csv -k 2 --out a.json --save ./a.json').stderr).toContain(
      'two outputs',
    );
  });

  // wine 8 reports success without creating a symbolic link.
  it.skipIf(isWine)('is written through a link, unless that leads to the input', () => {
    symlinkSync('risky.csv', join(directory, 'soft.csv'));
    expect(run('medoid risky.csv --out ./soft.csv').stderr).toContain('is an input');
    saveFile('real.csv', 'old');
    symlinkSync('real.csv', join(directory, 'link.csv'));
    runText('medoid risky.csv --out link.csv');
    expect([readlinkSync(join(directory, 'link.csv')), readFile('real.csv')[0]]).toEqual([
      'real.csv',
      'i',
    ]);
  });

  it.runIf(isPosix)('is left as it was if writing fails', () => {
    saveFile('kept.csv', 'old');
    const line = 'ulimit -f 8; "$0" "$1" archetypes long.npy -k 1 --out kept.csv';
    const { status } = spawnSync('sh', ['-c', line, process.execPath, MAIN], { cwd: directory });
    expect([status, readFile('kept.csv'), listTempFiles()]).toEqual([1, 'old', []]);
  });

  it('is whole, old or new, if another program holds it open', () => {
    const descriptor = openSync(saveFile('open.csv', 'old'), 'r');
    const { status, stderr } = run('medoid risky.csv --out open.csv');
    closeSync(descriptor);
    // Windows does not replace an open file.
    const isReplaced = isPosix || status === 0;
    expect(readFile('open.csv')).toMatch(isReplaced ? /^index/ : /^old$/);
    expect(stderr).toMatch(isReplaced ? /^$/ : /open\.csv: is open in another program/);
    expect(listTempFiles()).toEqual([]);
  });

  it.runIf(isPosix)('is left as it was after Ctrl-C', async () => {
    saveFile('kept.csv', 'old');
    const child = spawnCommand('archetypes long.npy -k 3 --coreset 50 --out kept.csv');
    await expect.poll(listTempFiles, { interval: 2, timeout: 60_000 }).toHaveLength(1);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    expect([readFile('kept.csv'), listTempFiles()]).toEqual(['old', []]);
  });
});

describe.runIf(isPosix)('in a pipeline the command', () => {
  it('ends quietly when its reader stops', async () => {
    const child = spawnCommand('archetypes long.npy -k 1 --out -');
    child.stdout.once('data', () => child.stdout.destroy());
    const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
    expect([status, errors]).toEqual([0, []]);
  });

  it('fails at once though its input stays open', async () => {
    const child = spawnCommand('medoid -');
    child.stdin.write(`FEA1${' '.repeat(1000)}`);
    expect(await once(child, 'exit')).toEqual([1, null]);
  });
});
