// `inspect` for a table. If the other commands would reject it, this still shows what it holds.
import { createReadStream, statSync } from 'node:fs';
import { formatInteger, pluralize } from '../../display.js';
import { type ErrorCode, ExemplarsError } from '../../errors.js';
import { formatNotes } from '../../io/messages.js';
import { profileTable, type TableProfile } from '../../io/profile.js';
import { getSourceName, type Source } from '../../io/source.js';
import { formatCliMessage, formatFlag } from '../errors.js';
import type { InputValues } from '../flags.js';
import { getReadOptions, openInput } from '../input/table.js';
import {
  describeOmittedColumns,
  getRowColumns,
  getRowLabels,
  MAX_LISTED_NAMES,
} from '../output/rows.js';
import { summarizeTable } from '../output/summary.js';
import { formatTable } from '../output/table.js';
import { writeOutputs } from '../output/write.js';

/** Errors in a table's contents, as opposed to a file that is no table. */
const CONTENT_ERRORS: ErrorCode[] = [
  'ERR_INCOMPLETE_ROW',
  'ERR_AMBIGUOUS',
  'ERR_NO_COLUMNS',
  'ERR_UNKNOWN_COLUMN',
  'ERR_EMPTY',
];
/** How much of a pipe is buffered for a second pass. */
const MAX_REPLAY_BYTES = 2 ** 28;

export async function inspectTable(path: string, values: InputValues, rowCount: number) {
  const source = createReplayableSource(path);
  const file = getSourceName(path);
  const input = await openInput(source, values).catch((error) => {
    if (!(error instanceof ExemplarsError)) throw error;
    const message = formatCliMessage(error.parts).replace(getSourceName(source), () => file);
    return new ExemplarsError(error.code, message);
  });
  if (input instanceof ExemplarsError) {
    if (!CONTENT_ERRORS.includes(input.code)) throw input;
    const profile = await profileTable(source, getReadOptions(values), rowCount).catch(() =>
      Promise.reject(input),
    );
    return printProfile(file, profile, input, values);
  }
  input.layout.file = file;
  const indices = Array.from({ length: Math.min(rowCount, input.rowCount) }, (_, row) => row);
  const rows = await input.pickRows(indices);
  await writeOutputs(summarizeTable(input), values, {
    text: () => formatTable(getRowColumns(rows)),
    json: () => ({ points: rows.points, labels: indices.map((row) => getRowLabels(rows, row)) }),
  });
}

/** A source that can be read twice: a regular file's path, or a pipe with a buffer. */
function createReplayableSource(path: string): Source {
  if (path !== '-' && !statSync(path, { throwIfNoEntry: false })?.isFIFO()) return path;
  const stream = path === '-' ? process.stdin : createReadStream(path);
  const iterator: AsyncIterator<Buffer> = stream[Symbol.asyncIterator]();
  // Promises, so that a read that an abandoned pass has started is not lost.
  const reads: Promise<IteratorResult<Buffer>>[] = [];
  let byteCount = 0;
  return {
    async *[Symbol.asyncIterator]() {
      if (byteCount > MAX_REPLAY_BYTES) {
        throw new ExemplarsError('ERR_TOO_LARGE', `${path}: cannot be read twice`);
      }
      for (let index = 0; ; index++) {
        const isNew = index >= reads.length;
        const read = isNew ? iterator.next() : reads[index];
        if (isNew && byteCount <= MAX_REPLAY_BYTES) reads.push(read);
        const { done, value } = await read;
        if (done) return;
        if (isNew) byteCount += value.length;
        yield value;
      }
    },
  };
}

async function printProfile(
  file: string,
  { rowCount, malformedRowCount: malformedRows, columns, firstRows, ...profile }: TableProfile,
  { code, message }: ExemplarsError,
  values: InputValues,
): Promise<void> {
  const notes = formatNotes(profile, formatFlag);
  const warnings = [...notes];
  if (malformedRows > 0) {
    warnings.push(`${pluralize(malformedRows, 'more row')} cannot be split into these columns.`);
  }
  warnings.push(`Other commands reject this file: ${message} [${code}]`);
  const json = { file, rows: rowCount, columns: columns.map(({ name }) => name), notes };
  const summary = { lines: [`${file}: ${pluralize(rowCount, 'row')}`], warnings, json };
  const shown = columns.slice(0, MAX_LISTED_NAMES);
  const sampleColumns = shown.map(({ name }, column) => ({
    title: name,
    cells: firstRows.map((cells) => cells[column]),
    isText: true,
  }));
  await writeOutputs(summary, values, {
    text: async () => [
      ...(await formatTable([
        { title: 'column', cells: shown.map(({ name }) => name), isText: true },
        { title: 'holds', cells: shown.map(({ kind }) => kind), isText: true },
        { title: 'missing', cells: shown.map(({ missingCount }) => formatInteger(missingCount)) },
        { title: 'not numbers', cells: shown.map(({ textCount }) => formatInteger(textCount)) },
      ])),
      ...describeOmittedColumns(columns.length - shown.length),
      '',
      ...(await formatTable(sampleColumns)),
    ],
    json: () => ({ error: { code, message }, columns, rows: firstRows, malformedRows }),
  });
}
