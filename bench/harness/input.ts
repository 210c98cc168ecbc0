// Hands a case's input to other processes: JSON, with each typed array in a raw file beside it.
import { closeSync, openSync, readFileSync, readSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** One read or write moves 2 GiB at most. */
const CHUNK_BYTES = 2 ** 30;

export function saveInput(input: object, folder: string): string {
  let arrays = 0;
  const json = JSON.stringify(input, (_key, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const file = join(folder, `${arrays++}.bin`);
    transfer(value, openSync(file, 'w'), writeSync);
    return { typedArray: value.constructor.name, file, length: (value as Uint8Array).length };
  });
  const path = join(folder, 'input.json');
  writeFileSync(path, json);
  return path;
}

export function loadInput(path: string): object {
  return JSON.parse(readFileSync(path, 'utf8'), (_key, value) => {
    if (!value?.typedArray) return value;
    const array = new globalThis[value.typedArray as 'Uint8Array'](value.length);
    transfer(array, openSync(value.file, 'r'), readSync);
    return array;
  });
}

function transfer(
  { buffer, byteOffset, byteLength }: ArrayBufferView,
  descriptor: number,
  move: (descriptor: number, bytes: Uint8Array) => number,
): void {
  for (let done = 0; done < byteLength; ) {
    const size = Math.min(CHUNK_BYTES, byteLength - done);
    done += move(descriptor, new Uint8Array(buffer, byteOffset + done, size));
  }
  closeSync(descriptor);
}
