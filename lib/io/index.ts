export type { Layout } from '../data/layout.js';
export type { ColumnKey } from '../schema/common.js';
export type { Format, OpenOptions, ReadOptions } from '../schema/files.js';
export { type GraphFormat, type ReadGraphOptions, readGraph } from './graph/index.js';
export { readPoints, Table } from './points.js';
export type { Source } from './source.js';
export { openPoints } from './stream/open.js';
export type { PointBlock, PointFiles } from './stream/points.js';
export type { LabelColumn } from './table/labels.js';
