// The item that the text of one cell or line stands for.

import { type Decimal, toList, toNumber } from '../table/cells.js';

const TOKEN_SEPARATOR = /[\s,;|]+/;

interface ItemSyntax {
  /** What `parse` expects, for messages. */
  expected: string;
  /** Undefined if the text is malformed. */
  parse(text: string, decimal: Decimal): unknown;
}

/** For each metric whose item can be one cell. */
export const ITEM_SYNTAXES: Record<string, ItemSyntax> = {
  levenshtein: { expected: 'text', parse: (text) => text },
  jaccard: { expected: 'a list of strings or numbers', parse: parseTokens },
  dtw: { expected: 'a list of numbers', parse: parseSeries },
};

/** A JSON array, a list as Python prints it, or words. */
function parseTokens(text: string): Set<unknown> | undefined {
  const list = toList(text);
  if (!list) return new Set(text.split(TOKEN_SEPARATOR).filter(Boolean));
  try {
    const tokens: unknown[] = JSON.parse(text);
    return tokens.some((token) => typeof token === 'object') ? undefined : new Set(tokens);
  } catch {
    const quoted = Array.from(text.matchAll(/'([^']*)'|"([^"]*)"/g), ([, a, b]) => a ?? b);
    return new Set(quoted.length > 0 ? quoted : Array.from(list));
  }
}

function parseSeries(text: string, decimal: Decimal): number[] | undefined {
  const list = toList(text);
  // An empty cell between two values must not pass unnoticed; those at the end are padding.
  const separator = decimal === ',' ? /\s*[;|]\s*|\s+/ : /\s*[,;|]\s*|\s+/;
  const cells = Array.from(list ?? text.split(separator));
  while (cells.at(-1) === '') cells.pop();
  const values = cells.map((cell) => toNumber(cell, list ? '.' : decimal));
  return values.length > 0 && values.every(Number.isFinite) ? values : undefined;
}
