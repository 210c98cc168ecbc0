import { forEachItemYielding, forEachRangeYielding } from '../../async/yield.js';
import { runAdmitted } from '../../data/admission.js';
import { allocateArray, assertLength, assertList } from '../../data/arrays.js';
import { packItems, runOnItems } from '../../data/items.js';
import type { Points } from '../../data/points.js';
import { getStandardizedBytes, standardizePoints } from '../../data/standardize.js';
import { createNeedsMemoryError, StoredPoints } from '../../data/stored.js';
import { createInvalidValueError, ExemplarsError } from '../../errors.js';
import type { ColumnKey } from '../../schema/common.js';
import { attachDiagnostics, type WithDiagnostics } from '../../schema/diagnostics.js';
import type { ColumnsOf } from '../../schema/fields.js';
import type { GroupMedoidsOptions, ItemGroupMedoidsOptions } from '../../schema/medoid.js';
import { groupMedoidsSchema } from '../../schema/medoid.js';
import { type ValidatedOptions, validateOptions } from '../../schema/option.js';
import type { RankedMedoid } from './query.js';

export interface GroupMedoid extends RankedMedoid {
  /** The number of rows in the group. */
  size: number;
  /** With the option `top`, the group's best items, best first. */
  top?: RankedMedoid[];
}

/** The result of `groupMedoids`. `Top` is the type of the option `top`. */
export interface GroupMedoids<Label, Top extends number | undefined = undefined>
  extends Map<Label, Top extends number ? Required<GroupMedoid> : GroupMedoid>,
    WithDiagnostics {}

/** With explicit type arguments, `Top` is not inferred, and any number is accepted. */
interface TopOption<Top> {
  top?: Top | (undefined extends Top ? number : never) | undefined;
}

/** V8's limit on the size of a Map. */
const MAX_GROUPS = 2 ** 24;
/** A look-up in a Map costs about this many simple steps. */
const LOOKUP_STEPS = 8;

/** The medoid of each group of items that share a label, under the caller's `distance`. */
export function groupMedoids<Label, Item, Top extends number | undefined = undefined>(
  items: ArrayLike<Item>,
  labels: ArrayLike<Label>,
  options: ItemGroupMedoidsOptions<Item> & TopOption<Top>,
): Promise<GroupMedoids<Label, Top>>;
/** The medoid of each group of rows that share a label, in the order of the labels' first use. */
export function groupMedoids<
  Label,
  Row extends object = object,
  Column extends ColumnKey = ColumnKey,
  Top extends number | undefined = undefined,
>(
  points: Points | readonly Row[],
  labels: ArrayLike<Label>,
  options?: GroupMedoidsOptions & ColumnsOf<Row, Column> & TopOption<Top>,
): Promise<GroupMedoids<Label, Top>>;
export async function groupMedoids(
  input: unknown,
  labels: ArrayLike<unknown>,
  rawOptions?: unknown,
): Promise<object> {
  const options = validateOptions(rawOptions, groupMedoidsSchema);
  const call = () => findGroupMedoids(input, labels, options);
  const getBytes = (rows: number, columns: number): number =>
    rows * Int32Array.BYTES_PER_ELEMENT + getStandardizedBytes(options, rows, columns);
  return await runAdmitted('groupMedoids', input, options, call, getBytes);
}

async function findGroupMedoids<Label>(
  input: unknown,
  labels: ArrayLike<Label>,
  options: ValidatedOptions<typeof groupMedoidsSchema>,
): Promise<GroupMedoids<Label>> {
  const { top = 1, seed, signal } = options;
  if (input instanceof StoredPoints) throw createNeedsMemoryError('groupMedoids');
  const items = await packItems(input, options);
  const { request } = items;
  const { groups, groupIndices, rankCount } = await indexGroups(labels, request.size, top, signal);

  const medoids = allocateArray(Float64Array, 2 * rankCount, 'medoids');
  if (options.standardize && !items.itemList)
    request.points = (await standardizePoints(request, options)).points;
  const fields = { labels: groupIndices, groups: groups.size, top, seed, medoids };
  const nativeResult = await runOnItems('groupMedoids', items, fields, options);

  const entries = groups.values();
  let [group, remainingCount] = [{} as GroupMedoid, 0];
  const storeRank = (position: number): void => {
    const [index, energy] = [medoids[2 * position], medoids[2 * position + 1]];
    if (remainingCount === 0) {
      group = entries.next().value as GroupMedoid;
      [group.index, group.energy, remainingCount] = [index, energy, Math.min(top, group.size)];
      if (options.top) group.top = [];
    }
    group.top?.push({ index, energy });
    remainingCount--;
  };
  await forEachItemYielding(rankCount, LOOKUP_STEPS, storeRank, signal);
  return attachDiagnostics(groups, nativeResult);
}

/** Creates the result's entries. Until the medoids are known, `index` is the group's index. */
async function indexGroups<Label>(
  labels: ArrayLike<Label>,
  rows: number,
  top: number,
  signal?: AbortSignal,
) {
  assertList('labels', labels);
  assertLength('labels', labels.length, rows);
  const groups = new Map<Label, GroupMedoid>();
  const groupIndices = allocateArray(Int32Array, rows, 'labels');
  let rankCount = 0;
  const addGroup = (label: Label, row: number): GroupMedoid => {
    if (label === undefined || Number.isNaN(label)) {
      throw createInvalidValueError('ERR_INVALID_INPUT', `labels: row ${row}`, label, 'a label');
    }
    if (groups.size === MAX_GROUPS) {
      throw new ExemplarsError('ERR_TOO_LARGE', `labels has over ${MAX_GROUPS} distinct values`);
    }
    const group = { index: groups.size, energy: Number.NaN, size: 0 };
    groups.set(label, group);
    return group;
  };
  const assignGroups = (begin: number, end: number): void => {
    let group: GroupMedoid | undefined;
    for (let row = begin; row < end; row++) {
      const label = labels[row];
      if (!group || label !== labels[row - 1]) group = groups.get(label) ?? addGroup(label, row);
      if (group.size++ < top) rankCount++;
      groupIndices[row] = group.index;
    }
  };
  await forEachRangeYielding(rows, LOOKUP_STEPS, assignGroups, signal);
  return { groups, groupIndices, rankCount };
}
