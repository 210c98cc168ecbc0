// Real sentences and their embeddings, from Princeton's WordNet 3.0.
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../scripts/run.js';
import { cachePath } from '../cache.js';
import { installPython, peersFolder } from '../harness/python.js';
import { debianFile } from './files.js';
import type { Points } from './points.js';

const MODELS = {
  384: { name: 'all-MiniLM-L6-v2', rowCount: 50_000 },
  768: { name: 'all-mpnet-base-v2', rowCount: 5000 },
};
const GLOSS_COUNT = 50_000;
/** Coprime to WordNet's 117,659 entries, so that any first n glosses cover all its topics. */
const STRIDE = 72_717;

/** The lines of WordNet's data files, in the row order of `glossEmbeddings`. */
function readEntries(): string[] {
  const all = ['noun', 'verb', 'adj', 'adv']
    .map((part) => debianFile('wordnet-base', `/usr/share/wordnet/data.${part}`))
    .flatMap((file) => readFileSync(file, 'utf8').split('\n'))
    .filter((line) => /^\d/.test(line));
  return Array.from({ length: GLOSS_COUNT }, (_, i) => all[(i * STRIDE) % all.length]);
}

/** 50,000 definitions, without their usage examples, in the row order of `glossEmbeddings`. */
export function glosses(): string[] {
  return readEntries().map((line) => line.split(' | ')[1].split('; "')[0].trim());
}

/** The topic of each gloss, as the number of its lexicographer file. */
export function readGlossTopics(): number[] {
  return readEntries().map((line) => Number(line.split(' ')[1]));
}

/** 50,000 × 384 or 5,000 × 768 unit vectors. The first call downloads the model, and is slow. */
export function glossEmbeddings(columnCount: keyof typeof MODELS = 384): Points<Float32Array> {
  const { name, rowCount } = MODELS[columnCount];
  const file = cachePath('data', `glosses-${name}.f32`);
  if (!existsSync(file)) {
    console.error(`Encoding WordNet glosses with ${name}, once`);
    const args = [
      join(peersFolder, 'encode.py'),
      `sentence-transformers/${name}`,
      `${file}.partial`,
    ];
    const input = glosses().slice(0, rowCount).join('\n');
    run(installPython('encoder', 'encoder-requirements.txt'), args, {
      input,
      stdio: ['pipe', 2, 2],
    });
    renameSync(`${file}.partial`, file);
  }
  return { data: new Float32Array(readFileSync(file).buffer), shape: [rowCount, columnCount] };
}
