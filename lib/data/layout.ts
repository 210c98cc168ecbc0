// What each column of a file is for: a part of the point, a label or the weight.
import type { Message } from '../errors.js';
import type { InputDType } from '../schema/dtypes.js';

export interface Column {
  name: string;
  /** Its index among the file's columns. */
  position: number;
}

export interface Feature extends Column {
  /** How many numbers an embedding holds; 0 for a column of single numbers. */
  length: number;
  /** Set if the embedding is stored as bytes or base64. */
  dtype?: InputDType;
}

export interface Label extends Column {
  /** Why it is no part of the point, such as "text" or "an id". */
  reason: string;
}

/** A column that was excluded for what its first rows hold. */
export interface InferredLabel {
  name: string;
  kind: 'text' | 'empty' | 'rowNumber';
}

export interface Layout {
  /** What messages call the file. */
  file: string;
  /** How many columns the file has. */
  fields: number;
  /** How many numbers a point has. */
  width: number;
  /** A name for each of those numbers, where the file names its columns. */
  columns?: string[];
  features: Feature[];
  labels: Label[];
  /** For each column of the option `labels`, its index in `labels`. */
  askedLabels: number[];
  weights?: Feature;
  /**
   * Set if the table was read for `gower` or `allowMissing`, where NaN is a missing cell. For each
   * feature that is categorical, the text of each of its codes.
   */
  categories?: (string[] | undefined)[];
  /** Where each item is one cell, as a string is, the name of that column if the file has names. */
  itemColumn?: string;
  decimal: '.' | ',';
  /** Whatever else was decided on the user's behalf, in sentences. */
  notes: string[];
  /** @internal For each note that names an option, its parts. */
  noteParts?: Record<string, Message>;
  /** The column that holds nearly all the variance, if one does. */
  dominantColumn?: { name: string; share: number };
  /** Whether the file is a bare matrix, and whether its numbers are distances. */
  isMatrix?: boolean;
  isDistances?: boolean;
  /** Where the columns were chosen automatically, the assumptions that all rows must confirm. */
  inference?: {
    labels: InferredLabel[];
    /** Columns with no name and no value in the first rows, which are not even labels. */
    emptyColumns: Column[];
  };
}
