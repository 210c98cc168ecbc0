// The NODE_COORD_SECTION of TSPLIB (Reinelt, "TSPLIB 95").

import { pluralize } from '../../display.js';
import { ExemplarsError } from '../../errors.js';
import { isSpherical } from '../../native/metrics.js';
import type { ReadOptions } from '../../schema/files.js';
import { referToOption, registerNote } from '../messages.js';
import type { Chunks } from '../source.js';
import type { RowBlock } from '../table/block.js';
import { findMode } from '../table/fields.js';
import { createNoRowsError } from '../table/layout.js';
import { planLayout } from '../table/plan.js';
import type { Dialect } from './dialect.js';
import { createFormatError } from './other-formats.js';
import { splitLines, WHITESPACE } from './records.js';

const SECTION = /^\s*([A-Z_]+_SECTION)[\s:]*$/;
/** "EOF", or the name of the next section. */
const SECTION_END = /^[ \t]*(EOF|[A-Z_]+_SECTION)\b/m;

export function sniffTsplib(
  file: string,
  lines: readonly string[],
  firstLine: number,
  options: ReadOptions,
): Dialect | undefined {
  const start = lines.findIndex((line) => SECTION.test(line));
  const keywords = lines.slice(0, Math.max(start, 0)).join('\n');
  const getKeyword = (name: string): string | undefined =>
    new RegExp(`^[ \\t]*${name}[ \\t]*:[ \\t]*(\\w+)`, 'm').exec(keywords)?.[1];
  const dimension = getKeyword('DIMENSION');
  if (dimension === undefined) return undefined;
  const section = SECTION.exec(lines[start])?.[1];
  if (section !== 'NODE_COORD_SECTION') {
    throw createFormatError(file, `TSPLIB ${section}`, 'only a NODE_COORD_SECTION is');
  }
  const records = splitLines(lines.slice(start + 1), firstLine + start + 1, WHITESPACE);
  const end = records.findIndex(({ text }) => SECTION_END.test(text));
  const rows = records.slice(0, end < 0 ? undefined : end).map(({ cells }) => cells);
  if (rows.length === 0) throw createNoRowsError(file);

  const weightType = getKeyword('EDGE_WEIGHT_TYPE') ?? 'EUC_2D';
  const isGeographic = weightType.startsWith('GEO');
  const axes = findMode(rows.map(({ length }) => length)) === 4 ? ['x', 'y', 'z'] : ['x', 'y'];
  const titles = ['node', ...(isGeographic ? ['latitude', 'longitude'] : axes)];
  const layout = planLayout({ file, titles, rows, labelReasons: ['an id'] }, options);
  if (!/^(EUC|CEIL)_/.test(weightType) && !(isGeographic && isSpherical(options.metric))) {
    const example = isGeographic ? ', such as haversine' : '';
    const advice = [referToOption('metric'), ` sets the distance${example}.`];
    layout.notes.push(registerNote(layout, `EDGE_WEIGHT_TYPE is ${weightType}, but `, advice));
  }
  return {
    layout,
    delimiter: WHITESPACE,
    firstLine: records[0].line,
    trimBody: takeSection,
    convertBlock: weightType === 'GEO' ? convertMinutes : undefined,
    checkRowCount(rowCount) {
      if (rowCount === Number(dimension)) return;
      const message = `${file}: TSPLIB DIMENSION is ${dimension}, but the file has ${pluralize(rowCount, 'node')}`;
      throw new ExemplarsError('ERR_FILE_FORMAT', message);
    },
  };
}

async function* takeSection(chunks: Chunks): Chunks {
  for await (const chunk of chunks) {
    const end = chunk.toString('latin1').search(SECTION_END);
    if (end !== 0) yield end < 0 ? chunk : chunk.subarray(0, end);
    if (end >= 0) return;
  }
}

/** GEO writes DDD.MM: 16.47 is 16 degrees and 47 minutes. */
function convertMinutes({ data }: RowBlock): void {
  for (let index = 0; index < data.length; index++) {
    const degrees = Math.trunc(data[index]);
    data[index] = degrees + (5 * (data[index] - degrees)) / 3;
  }
}
