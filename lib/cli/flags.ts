// The flags that commands share. An option of a schema is a flag if it has `help`.
import { jobSchema } from '../schema/common.js';
import { FORMATS, GRAPH_FORMATS, readGraphSchema, tableSchema } from '../schema/files.js';
import { nodeListOption } from '../schema/graph.js';
import type { InputOptions, Option, Schema } from '../schema/option.js';
import { cellSchema } from '../schema/tables.js';
import { booleanOption, choiceOption, stringOption } from '../schema/validators.js';

function filterSchema<S extends Schema>(schema: S, isKept: (key: string) => boolean): S {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => isKept(key))) as S;
}

export function selectFlags<S extends Schema>(schema: S): S {
  return filterSchema(schema, (key) => schema[key].settings.help !== undefined);
}

/** The options of `schema` that `other` lacks. */
export function subtractSchema<S extends Schema>(schema: S, other: Schema): S {
  return filterSchema(schema, (key) => !(key in other));
}

/** The values of the flags of `schema`, as options for its call. */
export function pickFlagValues<S extends Schema>(values: object, schema: S): InputOptions<S> {
  const flags = selectFlags(schema);
  const entries = Object.entries(values).filter(([key]) => key in flags);
  return Object.fromEntries(entries) as InputOptions<S>;
}

/** For a flag that stands for `option`, but whose value the command converts first. */
export function getHelp({ settings: { help, placeholder } }: Schema[string]) {
  return { help, placeholder };
}

export function createOutFlag(contents: string): Option<string> {
  const help = `Write ${contents} as CSV, TSV, JSON, JSON Lines or GeoJSON; - is standard output`;
  return stringOption.withFlag(help, 'FILE');
}

export const save = stringOption.withFlag('Save the model as JSON, for exemplars apply', 'FILE');
export const report = stringOption.withFlag('Write a self-contained HTML page of charts', 'FILE');

export const tableFlags = {
  ...(selectFlags(tableSchema) as Omit<typeof tableSchema, 'metric'>),
  categorical: cellSchema.categorical,
  format: choiceOption([...FORMATS, ...GRAPH_FORMATS]).with(getHelp(tableSchema.format)),
  delimiter: stringOption.with(getHelp(tableSchema.delimiter)),
  noHeader: booleanOption.withFlag('The table starts with data').with({ conflicts: ['header'] }),
  stream: booleanOption.withFlag('Read the file in passes, even if it would fit in memory'),
};

/** The flags of every command that reads a file. */
export const commonFlags = {
  threads: jobSchema.threads,
  json: booleanOption.withFlag("Print the result's fields as JSON"),
  ...tableFlags,
};

/** The flags of a location problem. input/sites.ts converts their values. */
export const siteFlags = {
  fixed: nodeListOption.withFlag(
    'Sites that must stay: indices, names, a column that marks them, or COLUMN=VALUE',
    'A,B',
  ),
  capacities: stringOption.withFlag(
    'The most demand that a site can take: a number, a column, or a table of sites and numbers',
    'N|COLUMN|FILE',
  ),
  demands: stringOption
    .withFlag('What each client takes of a capacity (default: its weight)', 'COLUMN|FILE')
    .with({ dependency: 'capacities' }),
  sites: stringOption.withFlag(
    'With --graph or --metric cost: a table of the candidate sites, whose columns other flags may name',
    'FILE',
  ),
  names: stringOption
    .withFlag('The column that names the rows (default: detected)', 'COLUMN')
    .with({ conflicts: ['graph'] }),
  long: booleanOption
    .withFlag('With --metric cost: each row is a site, a client and a cost (default: detected)')
    .with({ conflicts: ['graph'] }),
};

const graphFlags = {
  undirected: booleanOption
    .withFlag('An edge runs both ways, whatever the file says')
    .with({ conflicts: ['directed'] }),
  largestComponent: booleanOption.withFlag(
    'Keep the largest part where all nodes reach each other',
  ),
  nodeWeights: stringOption.withFlag('A table of nodes and weights; other nodes weigh 0', 'FILE'),
};

/** The flags that no schema shows to be for tables only. */
const TABLE_ONLY_FLAGS = ['weights', 'stream', 'by', 'save', 'report'];

/**
 * `--graph`, and the flags that require it. The two arguments are the schemas of a call on rows and
 * on a graph. A flag that only the first has conflicts with `--graph`.
 */
export function createGraphFlags(rowCallSchema: Schema, graphCallSchema: Schema) {
  const rowSchema = { ...rowCallSchema, ...tableSchema };
  const graphSchema = { ...readGraphSchema, ...graphCallSchema, ...graphFlags };
  const conflicts = [...Object.keys(subtractSchema(rowSchema, graphSchema)), ...TABLE_ONLY_FLAGS];
  const dependents = Object.entries<Schema[string]>(subtractSchema(graphSchema, rowSchema)).map(
    ([key, option]) => [key, option.with({ dependency: 'graph' })],
  );
  return {
    graph: booleanOption
      .withFlag('FILE holds the edges of a graph; --columns then names from, to and length')
      .with({ conflicts }),
    ...(Object.fromEntries(dependents) as typeof graphFlags),
  };
}

export interface InputValues
  extends InputOptions<typeof commonFlags & typeof graphFlags>,
    Omit<InputOptions<typeof siteFlags>, 'fixed'> {
  fixed?: ArrayLike<unknown>;
  candidates?: ArrayLike<unknown>;
  metric?: string;
  standardize?: boolean;
  allowMissing?: boolean;
  out?: string;
  report?: string;
}

const DELIMITER_ALIASES = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
]);

/** As `pickFlagValues`, for the schema of a reader. */
export function pickReadOptions<S extends Schema>(values: InputValues, schema: S): InputOptions<S> {
  const delimiter = DELIMITER_ALIASES.get(values.delimiter ?? '') ?? values.delimiter;
  const header = values.noHeader ? false : values.header;
  return pickFlagValues({ ...values, delimiter, header }, schema);
}
