// The programs are compiled against the published declarations, and never run.
import { expect, it } from 'vitest';
import { runTool } from '../../scripts/run.js';

it('compiles each program, with exactly its expected errors', () => {
  const compile = () =>
    runTool('typescript', 'bin/tsc', ['-p', import.meta.dirname], { stdio: 'pipe' });
  expect(compile).not.toThrow();
});
