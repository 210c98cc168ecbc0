// The Python dictionary that NetworkX's write_edgelist appends to each edge: 1 2 {'weight': 3.5}

import { describeValue } from '../../errors.js';
import type { ReadGraphOptions } from '../../schema/files.js';
import { isNumeric } from '../table/cells.js';
import { findColumns } from '../table/names.js';
import { createColumnsError, isLengthName } from './columns.js';
import { createFileError } from './errors.js';
import type { GraphFileInfo } from './info.js';

const DICTIONARY_START = /[\s,;|]"?\{(?=['"}])/;
const TOKEN = /'(?:[^'\\]|\\.){0,10000}'|"(?:[^"\\]|\\.){0,10000}"|[^'"()[\]{},:]+|./g;
/** NumPy 2 prints a scalar as np.float64(1.5), and attributes read from GraphML are strings. */
const WRAPPED_VALUE = /^(?:np\.\w+\(|['"])(.*)[)'"]$/;
const MAX_ATTRIBUTE_COUNT = 1000;

/** Splits a line into the text before its dictionary and the dictionary, if it has one. */
export function splitDictionary(text: string): [endpoints: string, dictionary?: string] {
  const index = text.search(DICTIONARY_START);
  return index < 0 ? [text] : [text.slice(0, index), text.slice(text.indexOf('{', index))];
}

/** The top-level entries, with values as text. Undefined if the dictionary is not closed. */
function parseDictionary(dictionary: string): Map<string, string> | undefined {
  const entries = new Map<string, string>();
  const unwrap = (text: string): string => text.trim().replace(WRAPPED_VALUE, '$1');
  let [depth, name, text] = [1, '', ''];
  for (const token of dictionary.slice(1).match(TOKEN) ?? []) {
    if (depth > 1 || !',:}'.includes(token)) {
      depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
      text += token;
      continue;
    }
    if (token !== ':' && name) entries.set(name, unwrap(text));
    if (token === '}') return entries;
    [name, text] = [token === ':' ? unwrap(text) : '', ''];
  }
  return undefined;
}

/** Selects the length attribute from all rows, as any attribute may first appear in the last. */
export class AttributeReader {
  readonly #names = new Set<string>();
  #hasNumbers = false;
  #hasEdgeWithoutLength = false;

  constructor(
    private readonly file: string,
    private readonly columns: ReadGraphOptions['columns'],
    private readonly info: GraphFileInfo,
  ) {}

  /** The text of the edge's length, if it has one. */
  readLength(dictionary: string, line: number): string | undefined {
    if (this.columns?.length === 2 || dictionary === '{}') return this.#useDefaultLength();
    const attributes = parseDictionary(dictionary);
    if (!attributes) {
      throw createFileError(
        this.file,
        `line ${line}: the attributes ${describeValue(dictionary)} lack a closing brace`,
      );
    }
    for (const [name, value] of attributes) {
      if (!this.#names.has(name)) this.#addAttribute(name);
      this.#hasNumbers ||= isNumeric(value);
    }
    return attributes.get(this.info.columns.length ?? '') ?? this.#useDefaultLength();
  }

  finish(): void {
    const { columnNames, columns, warnings } = this.info;
    if (columns.length !== undefined) {
      if (this.#hasEdgeWithoutLength)
        warnings.add(
          `Edges without ${describeValue(columns.length)} have length 1, as in NetworkX.`,
        );
    } else if (this.columns ? this.columns.length > 2 : this.#hasNumbers) {
      findColumns(this.file, columnNames, this.columns ?? []);
      throw createColumnsError(this.file, columnNames, [0, 1]);
    }
  }

  #useDefaultLength(): undefined {
    this.#hasEdgeWithoutLength = true;
  }

  #addAttribute(name: string): void {
    const { columnNames, columns } = this.info;
    if (this.#names.add(name).size > MAX_ATTRIBUTE_COUNT) {
      throw createFileError(
        this.file,
        `has over ${MAX_ATTRIBUTE_COUNT} different edge attributes`,
        'ERR_TOO_LARGE',
      );
    }
    const index = columnNames.push(name) - 1;
    if (!(this.columns ? [name, index].includes(this.columns[2]) : isLengthName(name))) return;
    if (columns.length !== undefined) throw createColumnsError(this.file, columnNames, [0, 1]);
    columns.length = name;
  }
}
