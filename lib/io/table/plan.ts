// Decides a file's layout from its first rows and the options.

import { assertDistinctColumns, listItemNames } from '../../data/columns.js';
import type { Feature, InferredLabel, Layout } from '../../data/layout.js';
import { createOptionError, ExemplarsError } from '../../errors.js';
import { isSpherical } from '../../native/metrics.js';
import type { ColumnKey } from '../../schema/common.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkColumnCount } from '../limits.js';
import { selectCoordinates } from './coordinates.js';
import { markEncodedFields } from './encoded.js';
import { type Cells, describeFields, type Field, findDecimal } from './fields.js';
import { holdsCosts, isMixedTable } from './layout.js';
import { listMissingTexts } from './missing.js';
import { createUniqueNames, findColumns, isPosition } from './names.js';
import { isDate, isId, isRowNumber } from './roles.js';
import { maskUnreachable } from './unreachable.js';

/** A file's column names and first rows. */
interface Sample {
  file: string;
  titles: readonly (string | undefined)[];
  rows: readonly Cells[];
  delimiter?: string;
  /** Whether the file is a bare matrix, in which no column is an id. */
  isMatrix?: boolean;
  /** For each column whose declared type makes it a label, the reason, such as "a duration". */
  labelReasons?: readonly (string | undefined)[];
}

export const REASONS = {
  number: 'a number',
  rowNumber: 'counts the rows',
  date: 'a date',
  text: 'text',
  boolean: 'true or false',
  code: 'codes with leading zeros',
  empty: 'empty in the first rows',
};

const INFERRED_KINDS = ['text', 'empty', 'rowNumber'] as const;

export function planLayout(sample: Sample, options: ReadOptions): Layout {
  if (options.rawCells) return planRawLayout(sample, options);
  const { columns } = options;
  const areNewNames = columns?.every((key) => typeof key === 'string' && !isPosition(key));
  if (!columns || !areNewNames || sample.titles[0] !== undefined)
    return assignRoles(sample, options);
  // As in every call, names given to unnamed columns label them in order.
  const layout = assignRoles(sample, { ...options, columns: undefined, metric: undefined });
  if (layout.width !== columns.length || layout.features.length !== layout.width) {
    throw new ExemplarsError(
      'ERR_UNKNOWN_COLUMN',
      `${sample.file} has no column "${columns[0]}"; its ${sample.titles.length} columns have no ` +
        'names, so choose them by position',
    );
  }
  const titles = sample.titles.map((_, position) => `column ${position + 1}`);
  for (const [index, { position }] of layout.features.entries())
    titles[position] = `${columns[index]}`;
  return assignRoles({ ...sample, titles }, options);
}

/** Every column is a label, whose `reason` is its kind. */
function planRawLayout(sample: Sample, options: ReadOptions): Layout {
  const { file, titles, rows, delimiter } = sample;
  const { names, reasons } = describeColumns(sample, options);
  // The JSON reader answers ERR_UNKNOWN_COLUMN by searching later rows for the key.
  if (isMixedTable(options) && !options.transpose && titles[0] !== undefined)
    findColumns(file, names, options.columns ?? []);
  const numeric = [...names.keys()].filter((position) => !reasons[position]);
  return {
    file,
    fields: names.length,
    width: 0,
    columns: titles[0] === undefined ? undefined : [],
    features: [],
    labels: names.map((name, position) => ({
      name,
      position,
      reason: reasons[position] ?? REASONS.number,
    })),
    askedLabels: [],
    decimal: options.decimal ?? findDecimal(file, rows, numeric, delimiter),
    notes: [],
  };
}

function describeColumns(sample: Sample, options: ReadOptions) {
  const { file, titles, rows, labelReasons, isMatrix } = sample;
  checkColumnCount(file, titles.length);
  const isDistances = holdsCosts(options);
  const plainFields = describeFields(
    titles,
    isDistances ? rows.map(maskUnreachable) : rows,
    options.decimal ?? '.',
    listMissingTexts(options),
  ).map(
    (field, position): Field => (labelReasons?.[position] ? { ...field, kind: 'text' } : field),
  );
  const names = createUniqueNames(titles);
  const fields = options.rawCells
    ? plainFields
    : markEncodedFields(sample, names, plainFields, options);
  const reasons = listExclusionReasons(fields, isMatrix, isDistances).map((reason, position) =>
    fields[position].dtype ? undefined : (labelReasons?.[position] ?? reason),
  );
  return { fields, names, reasons, isDistances };
}

function assignRoles(sample: Sample, options: ReadOptions): Layout {
  const { file, titles, rows } = sample;
  const { fields, names, reasons, isDistances } = describeColumns(sample, options);
  const labelPositions = new Set(findColumns(file, names, options.labels ?? []));
  const weights = findColumns(file, names, options.weights === undefined ? [] : [options.weights]);
  const unassigned = [...fields.keys()].filter(
    (index) => !labelPositions.has(index) && !weights.includes(index),
  );

  let used = options.columns
    ? findColumns(file, names, collapseListItems(options.columns, names, fields))
    : chooseFeatures(fields, reasons, unassigned);
  if (isSpherical(options.metric)) used = selectCoordinates(file, names, used, !options.columns);
  if (used.length === 0) throw createNoColumnsError(file, names, reasons);
  assertDistinctColumns([...used, ...weights].map((position) => names[position]));

  const feature = (position: number): Feature => ({
    name: names[position],
    position,
    length: fields[position].length,
    ...(fields[position].dtype && { dtype: fields[position].dtype }),
  });
  const features = used.map(feature);
  if (options.dtype === 'bit' && !features.some(({ dtype }) => dtype)) {
    throw createOptionError('dtype', `is "bit", but ${file} has no binary or base64 column to use`);
  }
  const width = features.reduce((sum, { length }) => sum + (length || 1), 0);
  checkColumnCount(file, width);
  const isNumber = new Set([...used, ...weights]);
  const decimal = options.decimal ?? findDecimal(file, rows, [...isNumber], sample.delimiter);
  // The roles above assumed a decimal point, under which the date "45.001" is a small fraction.
  if (decimal !== (options.decimal ?? '.')) return assignRoles(sample, { ...options, decimal });
  const labels = [...fields.keys()]
    .filter(
      (index) =>
        labelPositions.has(index) ||
        (!isNumber.has(index) && isKeptAsLabel(fields[index], reasons[index])),
    )
    .map((index) => ({
      name: names[index],
      position: index,
      reason: reasons[index] ?? 'as asked',
    }));
  const labelIndices = new Map(labels.map(({ position }, index) => [position, index]));
  // Beside an embedding or coordinates, no later value could make another column a feature.
  const isChoiceFinal = isSpherical(options.metric) || features.some(({ length }) => length > 0);
  const excluded = unassigned.filter(
    (position) => !isChoiceFinal && !isNumber.has(position) && !sample.labelReasons?.[position],
  );
  const inference = {
    labels: excluded.flatMap((position): InferredLabel[] => {
      const kind = INFERRED_KINDS.find((key) => REASONS[key] === reasons[position]);
      const isChecked =
        kind && labelIndices.has(position) && !isId({ ...fields[position], values: [] }, position);
      return isChecked ? [{ name: names[position], kind }] : [];
    }),
    emptyColumns: excluded
      .filter((position) => !labelIndices.has(position))
      .map((position) => ({ name: names[position], position })),
  };
  return {
    file,
    fields: fields.length,
    width,
    columns: titles[0] === undefined ? undefined : features.flatMap(listColumnNames),
    features,
    labels,
    askedLabels: [...labelPositions].flatMap((position) => labelIndices.get(position) ?? []),
    weights: weights.map(feature)[0],
    decimal,
    notes: [],
    isMatrix: sample.isMatrix,
    isDistances,
    inference: options.columns || sample.isMatrix ? undefined : inference,
  };
}

function listColumnNames({ name, length }: Feature): string[] {
  return length === 0 ? [name] : listItemNames(name, length);
}

/** A model names each number of an embedding, as "v[0]" and "v[1]"; the file's column is "v". */
function collapseListItems(
  keys: readonly ColumnKey[],
  names: readonly string[],
  fields: readonly Field[],
): readonly ColumnKey[] {
  return fields.reduce((result, { length }, position) => {
    const start = length > 0 ? result.indexOf(`${names[position]}[0]`) : -1;
    if (start < 0) return result;
    const items = listItemNames(names[position], length);
    const isWhole = items.every((item, index) => result[start + index] === item);
    return isWhole ? result.toSpliced(start, length, position) : result;
  }, keys);
}

/** For each column, why it would not be used by default, if there is a reason. */
function listExclusionReasons(
  fields: readonly Field[],
  isMatrix = false,
  isDistances = false,
): (string | undefined)[] {
  if (isMatrix) return [];
  const hasList = fields.some(({ kind }) => kind === 'list');
  const hasChoice = fields.filter(({ kind }) => kind === 'number').length > 1;
  return fields.map((field, position) => {
    if (field.kind === 'list') return undefined;
    if (field.kind !== 'number') return REASONS[field.kind];
    if (isId(field, position) && (!isDistances || position === 0)) return 'an id';
    if (!isDistances && isDate(field)) return REASONS.date;
    if (hasChoice && !isDistances && isRowNumber(field)) return REASONS.rowNumber;
    return hasList ? 'beside an embedding' : undefined;
  });
}

function chooseFeatures(
  fields: readonly Field[],
  reasons: readonly (string | undefined)[],
  unassigned: readonly number[],
): number[] {
  const candidates = unassigned.filter((position) => reasons[position] === undefined);
  if (candidates.length > 0) return candidates;
  const isFallback = (position: number): boolean =>
    fields[position].kind === 'boolean' || reasons[position] === 'beside an embedding';
  return unassigned.filter(isFallback);
}

function isKeptAsLabel({ kind, title }: Field, reason: string | undefined): boolean {
  return reason !== undefined && (kind !== 'empty' || Boolean(title));
}

export function createNoColumnsError(
  file: string,
  names: readonly string[],
  reasons: readonly (string | undefined)[],
): ExemplarsError {
  const descriptions = names
    .slice(0, 10)
    .map((name, index) => `"${name}" (${reasons[index] ?? 'left out'})`);
  return new ExemplarsError(
    'ERR_NO_COLUMNS',
    `${file}: no column of numbers to use${descriptions.length > 0 ? `; it has ${descriptions.join(', ')}` : ''}`,
  );
}
