// The flags that state a location problem, as the options of `kMedoids`.
import { statSync } from 'node:fs';
import { InfeasibleError } from '../../algorithms/kmedoids/infeasible.js';
import { describeValue, ExemplarsError } from '../../errors.js';
import type { NodeKey } from '../../schema/graph.js';
import { suggestChoice } from '../../schema/suggest.js';
import { createUsageError } from '../errors.js';
import type { InputValues } from '../flags.js';
import { isGeoJsonPath } from './coordinates.js';
import { type GraphInput, readNodeWeights } from './graph.js';
import { parseCapacityNumbers } from './named-labels.js';
import { getLabelTable, type Input, parseRows } from './table.js';
import {
  findColumnByName,
  parseColumn,
  RowSelector,
  readTextTable,
  type TextTable,
} from './text-table.js';

const LOCATION_METRICS = ['haversine', 'precomputed', 'cost'];
/** The rows that decide whether a column tells rows apart, and the share that must differ. */
const NAME_SAMPLE_ROWS = 1000;
const MIN_DISTINCT_SHARE = 0.8;
const NAME_TITLE = /name|title|label|site|depot|facility|store|city|town|place|location/i;

/** The sites or the clients of a graph or a table of costs. */
export interface KeyedItems {
  noun: 'node' | 'site' | 'client';
  count: number;
  /** -1 if no item has this name. */
  findIndex(name: string): number;
  getKey(index: number): NodeKey;
  /** Whether a name that `findIndex` does not know is that of a node which was left out. */
  isDropped?(name: string): boolean;
}

/** Whether the outputs describe sites, as well as clusters. */
export function isLocationProblem(values: InputValues): boolean {
  const { fixed, candidates, capacities, weights, nodeWeights, names, metric = '', out } = values;
  const hasFlag =
    (fixed ?? candidates ?? capacities ?? weights ?? nodeWeights ?? names) !== undefined;
  return hasFlag || LOCATION_METRICS.includes(metric) || isGeoJsonPath(out);
}

/** The index in `layout.labels` of the column that names the rows; undefined if none does. */
export async function findNameLabel(input: Input, name?: string): Promise<number | undefined> {
  const { labels } = input.layout;
  const titles = labels.map((label) => label.name);
  if (name !== undefined) {
    const label = findColumnByName(titles, name);
    return label >= 0 ? label : input.layout.askedLabels.at(-1);
  }
  const sample = Array.from(
    { length: Math.min(input.rowCount, NAME_SAMPLE_ROWS) },
    (_, row) => row,
  );
  const { getLabel } = await input.pickRows(labels.length > 0 ? sample : [0]);
  const distinct = [...labels.keys()].filter(
    (label) =>
      (/text|an id|codes|a property/.test(labels[label].reason) || titles[label] === 'id') &&
      new Set(sample.map((row) => getLabel(row, label))).size >= MIN_DISTINCT_SHARE * sample.length,
  );
  return distinct.find((label) => NAME_TITLE.test(titles[label])) ?? distinct[0];
}

/** Runs `call`. An error that names a client by its index then names it by `getName`. */
export async function callWithClientNames<Result>(
  getName: (client: number) => NodeKey,
  call: () => Promise<Result>,
): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (!(error instanceof InfeasibleError) || error.client === undefined) throw error;
    throw error.withClientName(getName(error.client));
  }
}

function mergeSites(candidates: number[] | undefined, fixed: number[] = []): number[] | undefined {
  return candidates && [...candidates, ...fixed];
}

/** For a file whose rows are both the clients and the sites. */
export function resolveRowConstraints(input: Input, values: InputValues) {
  const candidates = parseRows(input, '--candidates', values.candidates);
  const fixed = values.fixed && [...new Set(parseRows(input, '--fixed', values.fixed))];
  if (values.capacities === undefined) return { candidates, fixed };
  const table = getLabelTable(input);
  const capacities =
    parseCapacityNumbers(values.capacities) ??
    parseColumn(table, '--capacities', values.capacities, mergeSites(candidates, fixed));
  const demands =
    values.demands === undefined ? undefined : parseColumn(table, '--demands', values.demands);
  return { candidates, fixed, capacities, demands };
}

/** The table of `--sites`, whose first column names a site. */
interface SiteTable extends TextTable {
  /** For each row, the index of its site, or -1 for a node that was left out. */
  indices: number[];
}

async function readSiteTable(
  file: string,
  sites: KeyedItems,
  { encoding }: InputValues,
): Promise<SiteTable> {
  const table = await readTextTable(file, { encoding });
  const seen = new Set<number>();
  const indices = Array.from({ length: table.rowCount }, (_, row) => {
    const name = table.getCell(row, 0);
    const index = sites.findIndex(name);
    if (index < 0 && !sites.isDropped?.(name))
      throw createUnknownItemError(`${file}: row ${row}`, name, sites);
    if (index >= 0 && seen.size === seen.add(index).size)
      throw new ExemplarsError(
        'ERR_AMBIGUOUS',
        `${file}: row ${row} repeats ${describeValue(name)}`,
      );
    return index;
  });
  return { ...table, indices };
}

function createUnknownItemError(location: string, name: string, items: KeyedItems): ExemplarsError {
  const keys = Array.from({ length: items.count }, (_, index) => `${items.getKey(index)}`);
  const hint = items.isDropped?.(name)
    ? 'it is outside the largest component'
    : suggestChoice(name, keys);
  const message = `${location} has ${describeValue(name)}, which is not a ${items.noun}; ${hint}`;
  return new ExemplarsError('ERR_UNKNOWN_NODE', message);
}

/** The indices of the sites that a flag lists by name, or selects from `table`. */
export function selectSites(
  sites: KeyedItems,
  flag: string,
  items: ArrayLike<unknown> | undefined,
  table?: SiteTable,
): number[] | undefined {
  if (!items) return undefined;
  const selector = table && new RowSelector(table, flag);
  const indices = Array.from(items, String).flatMap((item) => {
    const index = sites.findIndex(item);
    if (index >= 0) return [index];
    const rows = selector?.select(item);
    if (!table || !rows) throw createUnknownItemError(flag, item, sites);
    return rows.map((row) => table.indices[row]).filter((site) => site >= 0);
  });
  return [...new Set(indices)];
}

/** A file of names and numbers, as an array by index. An item that it omits gets `omittedValue`. */
export async function readItemValues(
  file: string,
  items: KeyedItems,
  omittedValue = 0,
): Promise<Float64Array> {
  const values = new Float64Array(items.count).fill(omittedValue);
  for (const [name, value] of await readNodeWeights(file, (key) => key)) {
    const index = items.findIndex(`${name}`);
    if (index >= 0) values[index] = value;
    else if (!items.isDropped?.(`${name}`)) throw createUnknownItemError(file, `${name}`, items);
  }
  return values;
}

export function isExistingFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
}

/** For a graph or a table of costs. Sites are indices. */
export async function resolveKeyedConstraints(sites: KeyedItems, values: InputValues) {
  const table =
    values.sites === undefined ? undefined : await readSiteTable(values.sites, sites, values);
  const fixed = selectSites(sites, '--fixed', values.fixed, table);
  const candidates =
    selectSites(sites, '--candidates', values.candidates, table) ??
    table?.indices.filter((site) => site >= 0);
  const text = values.capacities;
  if (text === undefined) return { fixed, candidates };
  const usable =
    mergeSites(candidates, fixed) ?? Array.from({ length: sites.count }, (_, site) => site);
  const capacities =
    parseCapacityNumbers(text) ?? (await readSiteCapacities(text, sites, usable, table));
  return { fixed, candidates, capacities };
}

export async function resolveGraphConstraints(
  { graph, fullGraph, parseKeys }: GraphInput,
  values: InputValues,
) {
  const parseKey = (name: string): NodeKey => parseKeys([name])?.[0] ?? name;
  const nodes: KeyedItems = {
    noun: 'node',
    count: graph.nodeCount,
    findIndex: (name) => graph.indexOf(parseKey(name)),
    getKey: (index) => graph.nodes[index],
    isDropped: (name) => fullGraph.indexOf(parseKey(name)) >= 0,
  };
  const { fixed, candidates, capacities } = await resolveKeyedConstraints(nodes, values);
  const demands =
    values.demands === undefined ? undefined : await readItemValues(values.demands, nodes);
  return {
    fixed: fixed?.map(nodes.getKey),
    candidates: candidates?.map(nodes.getKey),
    capacities,
    demands,
  };
}

async function readSiteCapacities(
  source: string,
  sites: KeyedItems,
  usable: readonly number[],
  table?: SiteTable,
): Promise<Float64Array> {
  let capacities: Float64Array;
  if (isExistingFile(source) && findColumnByName(table?.columns ?? [], source) < 0) {
    capacities = await readItemValues(source, sites, Number.NaN);
  } else if (table) {
    const usableSites = new Set(usable);
    const rows = [...table.indices.keys()].filter((row) => usableSites.has(table.indices[row]));
    const column = parseColumn(table, '--capacities', source, rows);
    capacities = new Float64Array(sites.count).fill(Number.NaN);
    for (const row of rows) capacities[table.indices[row]] = column[row];
  } else {
    throw createUsageError(
      `--capacities is "${source}"; expected a number, a file of ${sites.noun}s and capacities, or a column of --sites FILE`,
    );
  }
  const omitted = usable.find((site) => Number.isNaN(capacities[site]));
  if (omitted === undefined) return capacities.map((capacity) => capacity || 0);
  throw createUsageError(
    `--capacities gives none for ${sites.noun} ${describeValue(sites.getKey(omitted))}; add it, or list the others in --candidates`,
  );
}
