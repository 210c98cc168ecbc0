// The last step of every command: its output files, and then its summary.
import { ExemplarsError } from '../../errors.js';
import { print, sanitizeText } from '../terminal.js';
import { listOutputPaths, type OutputValues, writeFileAtomic } from './files.js';
import { formatRecords, getRecordFormat, type RecordBatches } from './records.js';
import type { InputSummary } from './summary.js';

/** A result in each form, named after its flag. Only the requested ones are computed. */
interface Formatters {
  text(): Promise<string[]>;
  json(): object | Promise<object>;
  out?(): RecordBatches;
  save?(): Promise<object>;
  report?(): Promise<string>;
}

export async function writeOutputs(
  summary: InputSummary,
  values: OutputValues,
  result: Formatters,
): Promise<void> {
  const { out, save, report } = values;
  if (save && result.save)
    await writeFileAtomic(save, [`${JSON.stringify(await result.save())}\n`]);
  if (out && result.out) {
    await writeFileAtomic(out, formatRecords(getRecordFormat(out), result.out()));
  }
  if (report && result.report) await writeFileAtomic(report, [await result.report()]);

  // A file on standard output must not be mixed with the summary.
  const paths = listOutputPaths(values);
  const stream = paths.includes('-') ? 'stderr' : 'stdout';
  const warnings = summary.warnings.map(sanitizeText);
  if (values.json) {
    for (const warning of warnings) await print(`${warning}\n`, 'stderr');
    await print(`${stringifyResult({ ...(await result.json()), input: summary.json })}\n`, stream);
  } else {
    const files = paths.filter((path) => path !== '-');
    const footer = files.length > 0 ? ['', `Wrote ${files.join(' and ')}.`] : [];
    const lines = [...summary.lines, ...warnings, '', ...(await result.text()), ...footer];
    await print(`${lines.map(sanitizeText).join('\n')}\n`, stream);
  }
  await summary.close?.();
}

function stringifyResult(result: object): string {
  try {
    return JSON.stringify(result);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new ExemplarsError('ERR_TOO_LARGE', 'the result is too large for --json; use --out');
  }
}
