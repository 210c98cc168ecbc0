// A table of costs as the input of a command: wide, with a row for each client and a column for
// each site, or long, with a row for each pair.
import { CostTable } from '../../data/cost-table.js';
import type { Layout } from '../../data/layout.js';
import { describeValue, ExemplarsError } from '../../errors.js';
import type { Table } from '../../io/points.js';
import { findColumns } from '../../io/table/names.js';
import { REASONS } from '../../io/table/plan.js';
import type { ColumnKey } from '../../schema/common.js';
import { createUsageError } from '../errors.js';
import type { InputValues } from '../flags.js';
import { checkGeoJsonOutput } from './coordinates.js';
import { findNameLabel, isExistingFile, type KeyedItems, readItemValues } from './sites.js';
import { getLabelTable, getReadOptions, type Input, openInput } from './table.js';
import { findColumnByName, parseColumn, peekLayout } from './text-table.js';

export interface CostInput {
  /** The file's rows: clients if it is wide, and otherwise pairs. */
  rows: Input;
  costs: Table | CostTable;
  /** For the long form, the names of the columns of sites, clients and costs. */
  pairColumns?: string[];
  sites: KeyedItems;
  clients: KeyedItems;
  weights?: Float64Array;
  demands?: Float64Array;
}

const SITE_TITLE = /site|facilit|depot|warehouse|store|plant|hub|supplier|cent(er|re)/i;
const CLIENT_TITLE = /client|customer|consumer/i;
const ORIGIN_TITLE = /^(origin|from|source|src|start)([ _.]?(id|name|node|key))?$/i;
const DESTINATION_TITLE = /^(destination|dest|dst|to|target|end)([ _.]?(id|name|node|key))?$/i;
/** In a wide table, these are more likely facts about the client than sites. */
const ATTRIBUTE_TITLE =
  /^(demands?|weights?|pop|population|capacity|lat|latitude|lon|lng|longitude)$/i;
/** A wide table has no such column, so the rows are probably pairs. */
const COST_TITLE = /^(costs?|dist|distance|length|time|duration|minutes|seconds|km|miles)$/i;
const KEY_ENDING = /(id|name|key|code)$/i;
const IN_MEMORY = { option: 'metric', value: 'cost' };

/** If `selectsSites`, a model will choose its sites' columns by name, so others do no harm. */
export async function openCosts(
  file: string,
  rawValues: InputValues,
  selectsSites = false,
): Promise<CostInput> {
  const { weights, nodeWeights, demands } = rawValues;
  const layout = await peekLayout(file, getReadOptions(rawValues));
  const names = layout?.labels.map(({ name }) => name) ?? [];
  // `--weights` and `--demands` name a column of a wide table, or else a file.
  const isFile = (text: unknown): text is string =>
    typeof text === 'string' && findColumnByName(names, text) < 0 && isExistingFile(text);
  const weightFile = nodeWeights ?? (isFile(weights) ? weights : undefined);
  const demandFile = isFile(demands) ? demands : undefined;
  const values = {
    ...rawValues,
    // Those flags refer to sites, which are not this file's rows.
    ...{ fixed: undefined, candidates: undefined, capacities: undefined },
    weights: weightFile === weights ? undefined : weights,
    demands: demandFile ? undefined : demands,
  };
  const pairColumns = findPairColumns(layout, values);
  const input = await (pairColumns ? openLong(file, values, pairColumns) : openWide(file, values));
  if (!pairColumns && !values.columns && !selectsSites) assertAllSites(input.rows.layout);
  if (weightFile) input.weights = await readItemValues(weightFile, input.clients);
  if (demandFile) input.demands = await readItemValues(demandFile, input.clients);
  return input;
}

/** The columns of sites, clients and costs; undefined for a wide table. */
function findPairColumns(
  layout: Layout | undefined,
  { long, columns }: InputValues,
): readonly ColumnKey[] | undefined {
  const isLong = long || (layout !== undefined && looksLong(layout, columns));
  if (!isLong) return undefined;
  if (columns?.length === 3) return columns;
  if (!layout) {
    if (columns) throw createUsageError('--columns must list SITE,CLIENT,COST for a long table');
    return [0, 1, 2];
  }
  const { file, labels } = layout;
  const names = labels.map(({ name }) => name);
  const keys = findKeyColumns(names) ?? [0, 1];
  const costs = columns
    ? findColumns(file, names, columns)
    : [...names.keys()].filter(
        (position) =>
          !keys.includes(position) &&
          (names.length === 3 || labels[position].reason === REASONS.number),
      );
  if (costs.length === 1) return [...keys, costs[0]];
  throw new ExemplarsError(
    'ERR_AMBIGUOUS',
    `${file}: has a row for each pair, and ${costs.length} columns that may hold its cost; name them with --columns SITE,CLIENT,COST`,
  );
}

/** The positions of the site's and the client's column, if their names say so. */
function findKeyColumns(names: readonly string[]): number[] | undefined {
  const findOnly = (pattern: RegExp): number => {
    const matches = names.filter((name) => pattern.test(name));
    return matches.length === 1 ? names.indexOf(matches[0]) : -1;
  };
  return [
    [findOnly(SITE_TITLE), findOnly(CLIENT_TITLE)],
    [findOnly(ORIGIN_TITLE), findOnly(DESTINATION_TITLE)],
  ].find(([site, client]) => site >= 0 && client >= 0 && site !== client);
}

function looksLong({ file, labels }: Layout, columns: InputValues['columns']): boolean {
  const names = labels.map(({ name }) => name);
  const positions = columns?.length === 3 ? findColumns(file, names, columns) : [...names.keys()];
  const isText = (index: number): boolean => labels[positions[index]].reason === REASONS.text;
  if (positions.length === 3 && isText(0) && isText(1)) return true;
  const keys = findKeyColumns(positions.map((position) => names[position]));
  if (!keys) return false;
  // A wide table may have a column "client", and among its sites one called "depot".
  const title = names[positions[keys[0]]];
  return (
    isText(keys[0]) || positions.length === 3 || ORIGIN_TITLE.test(title) || KEY_ENDING.test(title)
  );
}

async function openLong(
  file: string,
  values: InputValues,
  [site, client, cost]: readonly ColumnKey[],
): Promise<CostInput> {
  checkGeoJsonOutput({ out: values.out });
  for (const option of ['weights', 'demands'] as const) {
    if (values[option] === undefined) continue;
    throw createUsageError(
      { option },
      ` is "${values[option]}"; for a long table, expected a file of clients and ${option}`,
    );
  }
  const rows = await openInput(
    file,
    { ...values, names: undefined, labels: [site, client], columns: [cost] },
    IN_MEMORY,
  );
  const { layout, rowCount } = rows;
  const { getCell, columns } = getLabelTable(rows);
  if (layout.askedLabels.length < 2)
    throw createUsageError('--columns names one column for both the site and the client');
  const [siteKeys, clientKeys] = layout.askedLabels.map((label) =>
    Array.from({ length: rowCount }, (_, row) => {
      const key = getCell(row, label).normalize();
      if (key !== '') return key;
      const location = `${layout.file}: row ${rows.getFileIndex(row)}, column "${columns[label]}"`;
      throw new ExemplarsError('ERR_INCOMPLETE_ROW', `${location} is empty; expected a name`);
    }),
  );
  const costs = CostTable.fromPairs({
    site: siteKeys,
    client: clientKeys,
    cost: (rows.points as Table).data,
  });
  return {
    rows,
    costs,
    pairColumns: [...layout.askedLabels.map((label) => columns[label]), layout.features[0].name],
    sites: createKeyedItems('site', costs.sites.map(String)),
    clients: createKeyedItems('client', costs.clients.map(String)),
  };
}

async function openWide(file: string, values: InputValues): Promise<CostInput> {
  const rows = await openInput(file, values, IN_MEMORY);
  const { layout, rowCount } = rows;
  const table = getLabelTable(rows);
  const nameLabel = await findNameLabel(rows, values.names);
  const clientNames = Array.from({ length: rowCount }, (_, row) =>
    nameLabel === undefined ? rows.getFileIndex(row) : table.getCell(row, nameLabel),
  );
  const sites = createKeyedItems(
    'site',
    layout.columns ?? Array.from({ length: layout.width }, (_, site) => site),
  );
  const findSite = (name: string): number => {
    const index = sites.findIndex(name);
    return index < 0 && /^\d+$/.test(name) && Number(name) < sites.count ? Number(name) : index;
  };
  return {
    rows,
    costs: rows.points as Table,
    sites: { ...sites, findIndex: findSite },
    clients: createKeyedItems('client', clientNames),
    weights: rows.weights,
    demands:
      values.demands === undefined ? undefined : parseColumn(table, '--demands', values.demands),
  };
}

function assertAllSites({ file, columns, labels, width }: Layout): void {
  const attribute = columns?.find((name) => ATTRIBUTE_TITLE.test(name));
  if (attribute !== undefined) {
    throw new ExemplarsError(
      'ERR_AMBIGUOUS',
      `${file}: column ${describeValue(attribute)} would be a site. Name it in --weights, --demands or --labels, or list the sites in --columns`,
    );
  }
  const isCost = (name: string): boolean => COST_TITLE.test(name);
  if ((width === 1 && labels.length > 1) || columns?.some(isCost))
    throw new ExemplarsError(
      'ERR_AMBIGUOUS',
      `${file}: may have a row for each pair of a site and a client. If so, use --long; if not, list the sites in --columns`,
    );
}

function createKeyedItems(
  noun: KeyedItems['noun'],
  keys: readonly (string | number)[],
): KeyedItems {
  let indices: Map<string, number> | undefined;
  return {
    noun,
    count: keys.length,
    findIndex(name) {
      indices ??= new Map(keys.map((key, index) => [`${key}`.normalize(), index]));
      return indices.get(name.normalize()) ?? -1;
    },
    getKey: (index) => keys[index],
  };
}
