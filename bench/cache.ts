import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../scripts/run.js';

/** A path in the folder that keeps peers and data between runs. Git ignores it. */
export function cachePath(...parts: string[]): string {
  const path = join(root, '.cache', ...parts);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}
