// The header of NumPy's .npy format, versions 1 to 3, as numpy.lib.format describes it.
import { describeValue, ExemplarsError } from '../../errors.js';
import type { InputDType } from '../../schema/dtypes.js';
import { checkColumnCount } from '../limits.js';
import { createTruncatedFileError, openSeekable, type Seekable } from '../seekable.js';
import { toFileError } from '../source.js';

const TYPES = ['f2', 'f4', 'f8', 'i1', 'i2', 'i4', 'i8', 'u1', 'u2', 'u4', 'u8', 'b1'] as const;

/** NumPy's code: float, signed, unsigned or boolean, and the size in bytes. */
export type NpyType = (typeof TYPES)[number];

export interface NpyHeader {
  /** Where the numbers start. */
  offset: number;
  type: NpyType;
  itemBytes: number;
  /** Set if the option `dtype` gives the stored integers another meaning. */
  dtype?: InputDType;
  isBigEndian: boolean;
  /** Whether the numbers are stored column by column. */
  isFortranOrder: boolean;
  /** A flat array has one column. */
  shape: [rows: number, columns: number];
}

/** NumPy itself rejects headers of over 10,000 bytes. */
const MAX_HEADER_BYTES = 2 ** 16;

/** The header of the file at `path`, checked against the file's size. */
export async function readNpyHeader(path: string): Promise<NpyHeader> {
  try {
    const file = await openSeekable(path, path);
    return await readHeader(path, file).finally(file.close);
  } catch (error) {
    throw toFileError(path, error);
  }
}

export async function readHeader(name: string, file: Seekable): Promise<NpyHeader> {
  const head = Buffer.alloc(Math.min(file.size, MAX_HEADER_BYTES));
  await file.read(head, 0);
  return parseNpyHeader(name, head, file.size);
}

/** `head` is the start of a file of `size` bytes. */
function parseNpyHeader(name: string, head: Buffer, size: number): NpyHeader {
  const createFormatError = (problem: string) =>
    new ExemplarsError('ERR_FILE_FORMAT', `${name}: ${problem}`);
  if (head.toString('latin1', 0, 6) !== '\x93NUMPY') throw createFormatError('is not a .npy file');
  if (head.length < 12) throw createTruncatedFileError(name);
  if (head[6] < 1 || head[6] > 3)
    throw createFormatError(`has the unknown .npy version ${head[6]}`);
  const start = head[6] === 1 ? 10 : 12;
  const offset = start + head.readUIntLE(8, start - 8);
  const text = offset <= head.length ? head.toString('latin1', start, offset) : '';
  const getEntry = (key: string, pattern: string): string => {
    const value = new RegExp(`['"]${key}['"] *: *(${pattern})`).exec(text)?.[1];
    if (value === undefined)
      throw createFormatError(`has a damaged .npy header, with no valid "${key}"`);
    return value;
  };

  const descr = getEntry('descr', `\\[|['"][^'"]*`).slice(1);
  const type = TYPES.find((code) => descr.replace(/^[<>|=]/, '') === code);
  if (!type) {
    const description = descr ? `values of type ${describeValue(descr)}` : 'records';
    throw createFormatError(`holds ${description}; expected floats, integers or booleans`);
  }
  const shape = getEntry('shape', '\\(( *\\d+L? *,)*( *\\d+L?)? *\\)');
  const lengths = (shape.match(/\d+/g) ?? []).map(Number);
  if (lengths.length < 1 || lengths.length > 2) {
    throw new ExemplarsError(
      'ERR_SHAPE',
      `${name}: has shape ${shape}; expected 1 or 2 dimensions`,
    );
  }
  const [rows, columns = 1] = lengths;
  checkColumnCount(name, columns);
  const itemBytes = Number(type[1]);
  const end = offset + rows * columns * itemBytes;
  if (end !== size) {
    const cause = end > size ? 'truncated' : 'appended to';
    throw createFormatError(
      `has ${size} bytes but its header describes ${end}; it may have been ${cause}`,
    );
  }
  return {
    offset,
    type,
    itemBytes,
    isBigEndian: descr[0] === '>' && itemBytes > 1,
    isFortranOrder: getEntry('fortran_order', 'True|False') === 'True' && rows > 1 && columns > 1,
    shape: [rows, columns],
  };
}
