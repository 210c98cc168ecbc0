// What a Parquet file declares about each column, in its schema and in its writer's metadata.
import type { FileMetaData, SchemaElement, SchemaTree } from 'hyparquet';
import { parquetSchema } from 'hyparquet/src/metadata.js';
import type { DType } from '../../schema/dtypes.js';
import { findPandasLabels } from '../table/declared.js';
import { findDurationUnits } from './arrow-schema.js';

export interface ColumnType {
  /** The column's subtree of the schema, in depth-first order. */
  elements: SchemaElement[];
  /** Its range among the chunks of a row group. */
  firstChunk: number;
  chunkCount: number;
  /** Why it is a label, unless it holds numbers, booleans or lists of numbers. */
  labelReason?: string;
  /** Whether it is a list of numbers or a Spark vector. */
  isList: boolean;
  isSparkVector: boolean;
  dtype: DType;
  durationUnit?: string;
  /** Its only leaf, if native code can decode values of that type. */
  nativeLeaf?: SchemaElement;
}

const LABEL_TYPES: [pattern: RegExp, reason: string][] = [
  [/^(STRING|UTF8|ENUM|JSON|UUID)$/, 'text'],
  [/^(DATE|TIMESTAMP|INT96)/, 'a date'],
  [/^TIME/, 'a time'],
  [/^INTERVAL$/, 'a duration'],
];
const NUMERIC_TYPE = /^(BOOLEAN|U?INT|FLOAT|DOUBLE|DECIMAL|NULL)/;
const NATIVE_TYPE = /^(INT32|INT64|FLOAT|DOUBLE|INT_\d+|UINT_(8|16))$/;
/** The fields of Spark's VectorUDT. */
const SPARK_VECTOR_FIELDS = 'type,size,indices,values';

export function getColumnTypes(metadata: FileMetaData): Map<string, ColumnType> {
  const pandasReasons = parseKeyValue(metadata, 'pandas', findPandasLabels);
  const durationUnits = parseKeyValue(metadata, 'ARROW:schema', findDurationUnits);
  const columns = new Map<string, ColumnType>();
  let [firstElement, firstChunk] = [1, 0];
  for (const tree of parquetSchema(metadata).children) {
    const { name } = tree.element;
    if (columns.has(name)) throw new Error(`two columns are named "${name}"`);
    const elements = metadata.schema.slice(firstElement, firstElement + tree.count);
    const leaves = elements.filter((element) => !element.num_children);
    const isSparkVector =
      tree.children.map(({ element }) => element.name).join() === SPARK_VECTOR_FIELDS;
    const isList = isSparkVector || isFlatList(tree, elements);
    const leaf = leaves[leaves.length - 1];
    const durationUnit = durationUnits?.get(name);
    const labelReason =
      pandasReasons?.get(name) ??
      (durationUnit && 'a duration') ??
      (isList || elements.length === 1 ? getLabelReason(leaf) : 'nested values');
    const isNative = !labelReason && !isSparkVector && NATIVE_TYPE.test(getTypeName(leaf));
    columns.set(name, {
      elements,
      firstChunk,
      chunkCount: leaves.length,
      labelReason,
      isList,
      isSparkVector,
      dtype: /^FLOAT/.test(getTypeName(leaf)) ? 'float32' : 'float64',
      durationUnit,
      nativeLeaf: isNative ? leaf : undefined,
    });
    firstElement += tree.count;
    firstChunk += leaves.length;
  }
  return columns;
}

/** The legacy annotation, else the logical type, else the physical type. */
export function getTypeName({ converted_type, logical_type, type }: SchemaElement): string {
  return converted_type ?? logical_type?.type ?? type ?? '';
}

function getLabelReason(leaf: SchemaElement): string | undefined {
  const typeName = getTypeName(leaf);
  const reason = LABEL_TYPES.find(([pattern]) => pattern.test(typeName))?.[1];
  return reason ?? (NUMERIC_TYPE.test(typeName) ? undefined : 'binary');
}

/** A list of scalars, with the standard three levels or the legacy one or two. */
function isFlatList({ element }: SchemaTree, elements: readonly SchemaElement[]): boolean {
  const repeated = elements.filter(({ repetition_type }) => repetition_type === 'REPEATED');
  const isListType = getTypeName(element) === 'LIST' || elements.length === 1;
  const isChain = elements.every(({ num_children = 0 }) => num_children <= 1);
  return isListType && isChain && repeated.length === 1 && elements.length <= 3;
}

function parseKeyValue<T>(
  metadata: FileMetaData,
  key: string,
  parse: (value: string) => T,
): T | undefined {
  const value = metadata.key_value_metadata?.find((entry) => entry.key === key)?.value;
  return value ? parse(value) : undefined;
}
