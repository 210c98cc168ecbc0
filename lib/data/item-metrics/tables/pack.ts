// Gower's distance, and Euclidean and Manhattan distances with missing cells.

import { forEachRangeYielding } from '../../../async/yield.js';
import { ExemplarsError } from '../../../errors.js';
import { METRICS, type PointMetric } from '../../../schema/metrics.js';
import type { TableRow } from '../../../schema/tables.js';
import { allocateArray } from '../../arrays.js';
import { omitUndefined } from '../../model/json.js';
import { applyTableWeights } from '../../points.js';
import { packWeights } from '../../records.js';
import type {
  ItemMetricDefinition,
  ItemModel,
  ItemPackOptions,
  PackedItemList,
} from '../definition.js';
import { type CellTable, isSingleRow, readCells, readCellsForModel } from './cells.js';
import { ColumnEncoder, type ColumnType } from './encoder.js';
import {
  computeScale,
  findColumnIndices,
  readTableModel,
  resolveColumnWeights,
  type TableParameters,
} from './parameters.js';

type TableMetric = 'gower' | PointMetric;
type TableModel = ItemModel<TableRow, TableParameters>;

/** Encoding a cell costs about this many simple steps. */
const CELL_STEPS = 8;
/** Keeps the reciprocal of a subnormal range finite. */
const MAX_SCALE = 1e300;

export function defineTableMetric(
  metric: TableMetric,
): ItemMetricDefinition<TableRow, TableParameters> {
  const isGower = metric === 'gower';
  return {
    options: isGower
      ? ['allowMissing', 'minCompleteness', 'categorical', 'columnWeights']
      : ['allowMissing', 'minCompleteness', 'standardize'],
    hasTriangleInequality: false,
    pack: (input, options, model) => packTable(metric, input, options, model),
    readModel: (model) => readTableModel(model, isGower),
    isSingleItem: (input, { metricParameters }) =>
      isSingleRow(input, metricParameters as TableParameters, isGower),
  };
}

async function packTable(
  metric: TableMetric,
  input: unknown,
  options: ItemPackOptions,
  model?: TableModel,
): Promise<PackedItemList<TableRow, TableParameters>> {
  const isMixed = metric === 'gower';
  const fitted = model?.metricParameters;
  const table = fitted
    ? await readCellsForModel(input, { ...options, isMixed }, fitted.columns, fitted.ranges.length)
    : await readCells(input, { ...options, isMixed });
  const { rowCount, names, getters } = table;
  if (getters.length === 0)
    throw new ExemplarsError('ERR_EMPTY', 'points has no columns; expected at least one');

  const itemCount = rowCount + (model?.items.length ?? 0);
  const values = allocateArray(Float64Array, itemCount * getters.length, 'points');
  const encoders = listColumnTypes(table, options, isMixed, fitted).map((type, column) => {
    const view = values.subarray(column * itemCount, (column + 1) * itemCount);
    return new ColumnEncoder(names?.[column] ?? column, view, type);
  });
  const encodeRows = (begin: number, end: number): void => {
    for (const [column, encoder] of encoders.entries())
      encoder.addCells(getters[column], begin, end);
  };
  await forEachRangeYielding(rowCount, CELL_STEPS * getters.length, encodeRows, options.signal);
  const metricParameters =
    fitted ?? (await fitParameters(input, table, encoders, options, isMixed));
  for (const encoder of encoders) {
    const getCell = (label: number): unknown => Object(model?.items[label])[encoder.key];
    encoder.addCells(getCell, 0, itemCount - rowCount, rowCount);
  }

  const getItem = (row: number): TableRow => {
    const cells = encoders.map((encoder, column) => encoder.copyCell(getters[column](row)));
    return names ? Object.fromEntries(names.map((name, column) => [name, cells[column]])) : cells;
  };
  const nativeItems = {
    ...describeDistance(metric, metricParameters),
    values,
    hasMissing: Uint8Array.from(encoders, ({ hasMissing }) => Number(hasMissing)),
  };
  return { size: rowCount, nativeItems, metricParameters, getItem };
}

/** Undefined for a column whose cells decide. */
function listColumnTypes(
  table: CellTable,
  { categorical = [] }: ItemPackOptions,
  isMixed: boolean,
  fitted?: TableParameters,
): (ColumnType | undefined)[] {
  if (fitted) return fitted.ranges.map((range) => (range === null ? 'categorical' : 'numeric'));
  const listed = new Set(findColumnIndices('categorical', categorical, table));
  return table.getters.map((_, column) => {
    if (!isMixed) return 'numeric';
    return listed.has(column) || table.isCategorical?.[column] ? 'categorical' : undefined;
  });
}

async function fitParameters(
  input: unknown,
  table: CellTable,
  encoders: readonly ColumnEncoder[],
  options: ItemPackOptions,
  isMixed: boolean,
): Promise<TableParameters> {
  const { columnWeights, minCompleteness, standardize, signal } = options;
  const common = omitUndefined({
    columns: table.names?.slice(),
    ranges: encoders.map(({ type, min, max }) =>
      type === 'numeric' ? Math.max(max - min, 0) : null,
    ),
    minCompleteness,
  });
  if (isMixed) {
    const categorical = encoders.filter(({ type }) => type === 'categorical').map(({ key }) => key);
    return { ...common, categorical, columnWeights: resolveColumnWeights(columnWeights, table) };
  }
  if (!standardize) return { ...common, allowMissing: true };
  const weights = await packWeights(input, table.rowCount, applyTableWeights(input, options));
  const scale: number[] = [];
  for (const { values } of encoders)
    scale.push(await computeScale(values.subarray(0, table.rowCount), weights, signal));
  return { ...common, allowMissing: true, standardize, scale };
}

/** The fields of `Table` in native/spaces/items/table_space.h, which defines the distance. */
function describeDistance(metric: TableMetric, parameters: TableParameters) {
  const { ranges, columnWeights = ranges.map(() => 1), scale, minCompleteness } = parameters;
  const [isGower, isEuclidean, width] = [
    metric === 'gower',
    METRICS[metric].normOrder === 2,
    ranges.length,
  ];
  const scales = Float64Array.from(ranges, (range, column) => {
    const divisor = isGower ? (range ?? 1) : (scale?.[column] ?? 1);
    return divisor > 0 ? Math.min(columnWeights[column] / divisor, MAX_SCALE) : 0;
  });
  const maxTerm = scales.reduce(
    (max, value, column) => Math.max(max, value * (ranges[column] ?? 1)),
    0,
  );
  return {
    space: 'table',
    pairCost: 1 + width / 4,
    columnWeights: Float64Array.from(columnWeights),
    scales,
    isCategorical: Uint8Array.from(ranges, (range) => Number(range === null)),
    isEuclidean,
    factor: isGower ? 1 : width,
    // The greatest distance that two rows within the ranges can have.
    disjointDistance: isGower ? 1 : maxTerm * (isEuclidean ? Math.sqrt(width) : width),
    minCompleteness,
  };
}
