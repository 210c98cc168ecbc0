// transformers.js is installed on demand: it would triple the size of every `npm ci`.
import { writeFileSync } from 'node:fs';
import { cachePath } from '../bench/cache.js';
import { npm } from './run.js';

export const TRANSFORMERS = '@huggingface/transformers';

/** Installs it in the cache, and returns its directory. */
export function installTransformers(): string {
  const manifest = { dependencies: { [TRANSFORMERS]: '4.3.2' } };
  writeFileSync(cachePath('transformers', 'package.json'), JSON.stringify(manifest));
  const install = () => npm(['install', '--ignore-scripts'], { cwd: cachePath('transformers') });
  try {
    install();
  } catch {
    // A download of this size fails now and then.
    install();
  }
  return cachePath('transformers', 'node_modules', TRANSFORMERS);
}
