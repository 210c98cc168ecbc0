import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const root = join(import.meta.dirname, '..', '..');

/** The files under a directory of the repository, with paths relative to the repository. */
export function readSources(directory: string, pattern: RegExp) {
  return readdirSync(join(root, directory), { recursive: true, encoding: 'utf8' })
    .map((path) => posix.join(directory, path.replaceAll('\\', '/')))
    .filter((path) => pattern.test(path))
    .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));
}
