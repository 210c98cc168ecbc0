import { createInvalidNumberError, createInvalidValueError, ExemplarsError } from '../../errors.js';
import { isList } from '../../schema/option.js';
import type { PackOptions } from '../columns.js';
import { decodeValues, getRowValues, isEncoded } from '../encoded.js';
import * as field from '../model/fields.js';
import { omitUndefined, readFields } from '../model/json.js';
import { packPoints } from '../points.js';
import { readVector } from '../vector.js';
import { type ItemCells, isNumericTable, readItemCells } from './cells.js';
import type { ItemMetricDefinition } from './definition.js';
import { createLengthError, SequenceWriter } from './sequences.js';

const MAX_SERIES_LENGTH = 100_000;
/** Keeps the sum of squares along any path finite. */
const MAX_MAGNITUDE = 1e150;

export const dtw: ItemMetricDefinition<number[], { window?: number; columns?: string[] }> = {
  options: ['window'],
  hasTriangleInequality: false,

  async pack(input, options, model) {
    const { window } = model ? (model.metricParameters ?? {}) : options;
    const columns = options.columns ?? model?.metricParameters?.columns;
    const cells = await readSeriesCells(input, { ...options, columns });
    const { size } = cells;
    const writer = new SequenceWriter(Float64Array);
    const writeRow = (row: number): void => {
      const locate = () => (row < size ? cells.locate(row) : `model.items[${row - size}]`);
      const medoid = model?.items[row - size];
      writeSeries(medoid ?? readSeries(cells.getCell(row), locate, options), locate, writer);
    };
    const count = size + (model?.items.length ?? 0);
    const { values, offsets } = await writer.writeAll(count, writeRow, options.signal);
    const maxShift = Math.min(window ?? Infinity, MAX_SERIES_LENGTH);
    // A nanosecond fills some 8 cells of the band.
    const meanLength = values.length / count;
    const pairCost = 2 + (meanLength * Math.min(meanLength, 2 * maxShift + 3)) / 8;
    return {
      size,
      nativeItems: { space: 'series', pairCost, window: maxShift, values, offsets },
      metricParameters: omitUndefined({ window, columns: cells.columns }),
      getItem: (row) => Array.from(values.subarray(offsets[row], offsets[row + 1])),
    };
  },

  readModel(model) {
    const { items, metricParameters } = readFields(model, {
      items: field.list(field.list(field.number(-MAX_MAGNITUDE, MAX_MAGNITUDE))),
      metricParameters: field.optional(
        field.object({
          window: field.optional(field.integer()),
          columns: field.optional(field.distinct(field.list(field.string))),
        }),
      ),
    });
    return { items, metricParameters: omitUndefined(metricParameters ?? {}) };
  },

  isSingleItem: (input) => isList(input) && typeof input[0] === 'number',
};

async function readSeriesCells(input: unknown, options: PackOptions): Promise<ItemCells> {
  if (!isNumericTable(input, options.columns))
    return readItemCells(input, options, 'an array of series');
  const points = await packPoints(input, { ...options, weights: undefined });
  return {
    size: points.rows,
    getCell: (row) => new DecodedRow(getRowValues(points, row)),
    locate: (row) => `points: row ${row}`,
    columns: points.names?.slice(),
  };
}

/** A row to which the option `dtype` has already been applied. */
class DecodedRow {
  constructor(readonly values: ArrayLike<number>) {}
}

function readSeries(cell: unknown, locate: () => string, { dtype }: PackOptions) {
  if (cell instanceof DecodedRow) return cell.values;
  const vector = readVector(cell, locate, dtype);
  if (vector) return isEncoded(vector) ? decodeValues(vector) : vector;
  throw createInvalidValueError('ERR_SHAPE', locate(), cell, 'a series of numbers');
}

function writeSeries(
  series: ArrayLike<unknown>,
  locate: () => string,
  writer: SequenceWriter<Float64Array>,
): void {
  const { length } = series;
  if (length === 0)
    throw new ExemplarsError('ERR_EMPTY', `${locate()} is empty; expected at least one value`);
  if (length > MAX_SERIES_LENGTH) throw createLengthError(locate(), MAX_SERIES_LENGTH, 'values');
  const values = writer.reserve(length);
  for (let index = 0; index < length; index++) {
    const cell = series[index];
    const value = typeof cell === 'bigint' ? Number(cell) : cell;
    if (typeof value !== 'number' || !(Math.abs(value) <= MAX_MAGNITUDE)) {
      const expected = `a number from ${-MAX_MAGNITUDE} to ${MAX_MAGNITUDE}`;
      throw createInvalidNumberError(`${locate()}, value ${index}`, value, expected);
    }
    values[writer.length++] = value;
  }
}
