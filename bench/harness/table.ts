import type { Answer, Outcome } from './suite.js';
import { referenceName } from './verdict.js';

export function markdownTable(header: string[], rows: (string | number)[][]): string {
  const line = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

export function formatSeconds(seconds: number): string {
  if (seconds < 1e-3) return `${digits(seconds * 1e6, 3)} µs`;
  return seconds < 1 ? `${digits(seconds * 1e3, 3)} ms` : `${digits(seconds, 3)} s`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${digits(bytes / 1e9, 3)} GB`;
}

export function outcomeTable(outcomes: Record<string, Outcome>): string {
  const reference = outcomes[referenceName(outcomes)];
  const fields = [...new Set(Object.values(outcomes).flatMap(({ answer }) => Object.keys(answer)))];
  const rows = Object.entries(outcomes).map(([name, outcome]) => {
    const { status, seconds, peakBytes, addedBytes = 0, answer } = outcome;
    const over = status === 'capped' ? '> ' : '';
    const ratio = seconds && reference.status === 'done' && seconds / Number(reference.seconds);
    return [
      name,
      status === 'failed' ? 'failed' : seconds ? over + formatSeconds(seconds) : '',
      ratio ? `${over}${digits(ratio, 3)}×` : '',
      peakBytes ? `${formatBytes(peakBytes)} (+${formatBytes(addedBytes)})` : '',
      ...fields.map((field) => formatValue(answer[field])),
    ];
  });
  return markdownTable(['', 'time', 'ratio', 'peak memory', ...fields], rows);
}

function formatValue(value: Answer[string] = ''): string {
  if (typeof value !== 'number') return String(value);
  return digits(value, Math.abs(value) >= 1e6 ? Math.floor(Math.log10(Math.abs(value))) + 1 : 7);
}

function digits(value: number, count: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: Math.min(count, 21) });
}
