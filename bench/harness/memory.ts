// Another process's resident memory, from /proc. Off Linux, memory is not reported.
import { readFileSync, writeFileSync } from 'node:fs';

const supported = process.platform === 'linux';

export function resetPeakMemory(pid: number): void {
  if (supported) writeFileSync(`/proc/${pid}/clear_refs`, '5');
}

export function peakMemory(pid: number): number {
  if (!supported) return Number.NaN;
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
}
