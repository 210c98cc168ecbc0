import type { GraphFormat } from '../../schema/files.js';

/** How a file was interpreted. Filled in while reading, so that it is usable after an error. */
export interface GraphFileInfo {
  format?: GraphFormat;
  /** The lines from which the format and the layout were detected. */
  sample: string[];
  /** Every column of an edge list, and every NetworkX attribute. Unnamed columns count from 1. */
  columnNames: string[];
  /** The columns in use, by role. */
  columns: Partial<Record<ColumnRole, string>>;
  /** Sentences about data that was skipped, defaulted or renamed. */
  warnings: Set<string>;
}

export type ColumnRole = 'from' | 'to' | 'length' | 'reverseLength' | 'direction';

export function createGraphFileInfo(): GraphFileInfo {
  return { sample: [], columnNames: [], columns: {}, warnings: new Set() };
}
