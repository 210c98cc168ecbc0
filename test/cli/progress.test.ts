import { afterEach, describe, expect, it, vi } from 'vitest';
import { withProgress } from '../../lib/cli/terminal.js';

async function drawn(isTTY, milliseconds) {
  const stderr = { isTTY, columns: 80, write: vi.fn() };
  vi.spyOn(process, 'stderr', 'get').mockReturnValue(stderr);
  vi.stubEnv('TERM', 'xterm');
  const clock = vi.spyOn(Date, 'now').mockReturnValue(0);
  await withProgress(async (onProgress) => {
    clock.mockReturnValue(milliseconds);
    onProgress({ stage: 'searching', fraction: 0.5 });
  });
  return stderr.write.mock.calls.flat();
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

describe('the progress bar', () => {
  it('shows on a terminal during long work, and is then erased', async () => {
    const bar = `${'█'.repeat(12)}${'░'.repeat(12)}  50% searching`;
    expect(await drawn(true, 1000)).toEqual([`\r\x1b[K${bar}`, '\r\x1b[K']);
  });

  it('does not show for short work, or in a log', async () => {
    expect([await drawn(true, 10), await drawn(false, 1000)]).toEqual([[], []]);
  });
});
