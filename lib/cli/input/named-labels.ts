// The columns that flags such as `--fixed existing` name. They must be read as labels.
import type { OptionReference } from '../../errors.js';
import type { Source } from '../../io/source.js';
import { isDistanceMatrix } from '../../io/table/layout.js';
import type { ReadOptions } from '../../schema/files.js';
import type { InputValues } from '../flags.js';
import { findColumnByName, peekLayout, splitCondition } from './text-table.js';

export const INDEX_RANGE = /^(\d+)(?:-(\d+))?$/;

const ROW_LIST_FLAGS = ['fixed', 'candidates'] as const;

/** For `--capacities 40` a number, and for `--capacities 40,25,30` one for each site. */
export function parseCapacityNumbers(text: string): number | number[] | undefined {
  const numbers = text
    .split(',')
    .map((item) => (/^inf(inity)?$/i.test(item) ? Infinity : Number(item)));
  if (text.trim() === '' || numbers.some(Number.isNaN)) return undefined;
  return numbers.length === 1 ? numbers[0] : numbers;
}

function listNames(items: ArrayLike<unknown> = []): string[] {
  return Array.from(items, String).filter((item) => !INDEX_RANGE.test(item));
}

/** A flag that needs the labels of all rows in memory, if there is one. */
export function findRowLookup(values: InputValues): OptionReference | undefined {
  if (values.capacities !== undefined) return { option: 'capacities' };
  const option = ROW_LIST_FLAGS.find((key) => listNames(values[key]).length > 0);
  return option && { option, value: listNames(values[option])[0] };
}

/** `options`, with those columns added to `labels`. The column of `--names` comes last. */
export async function addNamedLabels(
  source: Source,
  values: InputValues,
  options: ReadOptions,
): Promise<ReadOptions> {
  const { capacities, demands, names } = values;
  const items = ROW_LIST_FLAGS.flatMap((key) => listNames(values[key]));
  // An item may be a column or a row's name, which only the header tells apart.
  const layout = items.length > 0 ? await peekLayout(source, options) : undefined;
  const columns = layout?.labels.map(({ name }) => name) ?? [];
  // In a matrix of distances, a column has the name of its row.
  const bareNames = isDistanceMatrix(options) ? [] : items;
  const conditionNames = items.flatMap((item) => splitCondition(item)?.[0] ?? []);
  const labels = [
    ...[...bareNames, ...conditionNames].flatMap(
      (name) => columns[findColumnByName(columns, name)] ?? [],
    ),
    ...(capacities === undefined || parseCapacityNumbers(capacities) !== undefined
      ? []
      : [capacities]),
    ...[demands, names].filter((name) => name !== undefined),
  ];
  return labels.length > 0
    ? { ...options, labels: [...(options.labels ?? []), ...labels] }
    : options;
}
