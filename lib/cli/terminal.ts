// Standard output and standard error.
import type { Progress } from '../schema/common.js';

/** A task that ends sooner shows no progress bar. */
const PROGRESS_DELAY_MS = 300;
const REDRAW_INTERVAL_MS = 80;
const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

/** Resolves once `text` is written. Rejects with the system's error, such as EPIPE. */
export function print(text: string, streamName: 'stdout' | 'stderr' = 'stdout'): Promise<void> {
  const stream: NodeJS.WriteStream = process[streamName];
  return new Promise((resolve, reject) => {
    stream.once('error', reject).write(text, (error) => {
      if (error) return;
      stream.off('error', reject);
      resolve();
    });
  });
}

/** Removes escape sequences, control characters and line breaks from untrusted text. */
export function sanitizeText(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text.replace(/\p{Cc}\[[\d;]*m/gu, '').replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_C}]+/gu, ' ');
}

/** Runs `task` with a callback that draws a progress bar, if standard error is a terminal. */
export async function withProgress<T>(
  task: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  let nextDrawTime = Date.now() + PROGRESS_DELAY_MS;
  let isDrawn = false;
  try {
    return await task(({ stage, fraction }) => {
      if (Date.now() < nextDrawTime || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
      nextDrawTime = Date.now() + REDRAW_INTERVAL_MS;
      isDrawn = true;
      const line = Number.isNaN(fraction) ? stage : `${formatBar(fraction)} ${stage}`;
      process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    });
  } finally {
    if (isDrawn) process.stderr.write(CLEAR_LINE);
  }
}

/** As `withProgress`, for a reader's `onBytes`. */
export function withReadProgress<T>(
  read: (onBytes: (bytes: number, size?: number) => void) => Promise<T>,
): Promise<T> {
  return withProgress((onProgress) =>
    read((bytes, size) => {
      const stage = size ? 'reading' : `reading: ${Math.round(bytes / 1e6)} MB`;
      onProgress({ stage, fraction: size ? bytes / size : Number.NaN });
    }),
  );
}

function formatBar(fraction: number): string {
  const bar = '█'.repeat(Math.round(Math.min(fraction, 1) * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  return `${bar} ${`${Math.floor(100 * fraction)}`.padStart(3)}%`;
}
