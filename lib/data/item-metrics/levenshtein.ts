import { createInvalidValueError, createOptionError } from '../../errors.js';
import * as field from '../model/fields.js';
import { readFields } from '../model/json.js';
import { readItemCells } from './cells.js';
import type { ItemMetricDefinition } from './definition.js';
import { createLengthError, SequenceWriter } from './sequences.js';

const MAX_CODE_POINTS = 100_000;

export const levenshtein: ItemMetricDefinition<string, { columns?: string[] }> = {
  options: [],
  hasTriangleInequality: true,

  async pack(input, options, model) {
    if (options.dtype) throw createOptionError('dtype', 'does not apply to the metric levenshtein');
    const columns = options.columns ?? model?.metricParameters?.columns;
    const cells = readItemCells(input, { ...options, columns }, 'an array of strings');
    const { size } = cells;
    const writer = new SequenceWriter(Int32Array);
    const writeString = (row: number): void => {
      const text = row < size ? cells.getCell(row) : model?.items[row - size];
      if (typeof text !== 'string')
        throw createInvalidValueError('ERR_INVALID_INPUT', cells.locate(row), text, 'a string');
      // A code point is at most two code units.
      if (text.length <= 2 * MAX_CODE_POINTS && writeCodePoints(text, writer) <= MAX_CODE_POINTS)
        return;
      const location = row < size ? cells.locate(row) : `model.items[${row - size}]`;
      throw createLengthError(location, MAX_CODE_POINTS, 'code points');
    };
    const count = size + (model?.items.length ?? 0);
    const strings = await writer.writeAll(count, writeString, options.signal);
    // A nanosecond compares some 150 pairs of code points.
    const meanLength = writer.length / count;
    const pairCost = 1 + (meanLength * (meanLength + 8)) / 150;
    return {
      size,
      nativeItems: { space: 'strings', pairCost, ...strings },
      metricParameters: cells.columns && { columns: cells.columns },
      getItem: (row) => cells.getCell(row) as string,
    };
  },

  readModel: (model) =>
    readFields(model, {
      items: field.list(field.string),
      metricParameters: field.optional(
        field.object({ columns: field.optional(field.list(field.string, 1)) }),
      ),
    }),

  isSingleItem: (input) => typeof input === 'string',
};

/** Returns how many there are. An unpaired surrogate counts as one. */
function writeCodePoints(text: string, writer: SequenceWriter<Int32Array>): number {
  const values = writer.reserve(text.length);
  const start = writer.length;
  let end = start;
  for (let index = 0; index < text.length; index++) {
    const codePoint = text.codePointAt(index) as number;
    if (codePoint > 0xffff) index++;
    values[end++] = codePoint;
  }
  writer.length = end;
  return end - start;
}
