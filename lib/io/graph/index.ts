export type { GraphFormat, ReadGraphOptions } from '../../schema/files.js';
export { readGraph } from './read.js';
