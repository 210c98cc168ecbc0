// Types that relate the arguments of a call to each other and to its result.

import type { ColumnKey, KOption } from './common.js';

/**
 * A field of a model: `Value` if `IsPresent` is `true`, and possibly undefined if it is `boolean`.
 * TypeScript treats the checked type of a conditional type as bivariant, so a variable that holds
 * one model accepts any other, such as a restored one.
 */
export type Field<IsPresent extends boolean, Value> = IsPresent extends true ? Value : undefined;

/** `IsPresent` of the fields that exist where k is chosen from a range. */
export type IsRange<K extends KOption> = K extends number ? boolean : true;

/** The fields of any variant of a record. Unnamed rows and untyped objects accept every name. */
type FieldName<Row> =
  Row extends ArrayLike<unknown> ? string : [keyof Row] extends [never] ? string : keyof Row;

/** Requires the literal names in `columns` to be fields of `Row`. */
export type ColumnsOf<Row, Column extends ColumnKey> = {
  columns?: readonly Column[] | undefined;
} & { columns?: readonly AllowedColumn<Row, Column>[] | undefined };

/** A record of no required keys is one whose keys are not literal. */
type AllowedColumn<Row, Column> =
  Record<never, never> extends Record<Column & string, unknown>
    ? ColumnKey
    : keyof Row | FieldName<Row> | number;

/**
 * Requires `k` unless the options' own type, whose keys are `Key`, has `k` or `init`. A variable
 * that declares either as optional is checked at run time.
 */
export type RequiredK<K extends KOption, Key extends PropertyKey> = {
  [Name in Key]?: unknown;
} & { k?: K | undefined } & ('k' extends Key
    ? unknown
    : 'init' extends Key
      ? unknown
      : { k: KOption });
