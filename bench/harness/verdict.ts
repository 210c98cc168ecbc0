import type { Case, Outcome } from './suite.js';

/** The contender that others are compared with. */
export function referenceName(outcomes: Record<string, Outcome>): string {
  const names = Object.keys(outcomes);
  return names.find(isOurs) ?? names[0];
}

/** What went wrong in a case: contenders that failed, and answers that differ. */
export function problems(entry: Case, outcomes: Record<string, Outcome>): string[] {
  const reference = referenceName(outcomes);
  const ours = outcomes[reference];
  return Object.entries(outcomes).flatMap(([name, { status, answer }]) => {
    if (status === 'failed') return [`${name} failed`];
    if (status === 'capped') return isOurs(name) ? [`${name} ran past the cap`] : [];
    if (name === reference || ours.status !== 'done') return [];

    const breaches = (limits: Record<string, number> = {}, gap: (difference: number) => number) =>
      Object.entries(limits)
        .filter(([field, tolerance]) => {
          const [a, b] = [ours.answer[field], answer[field]];
          if (typeof a !== 'number' || typeof b !== 'number') return a !== b || a === undefined;
          return gap(a - b) > tolerance * Math.abs(b);
        })
        .map(([field]) => `${field}: ${reference} ${ours.answer[field]}, ${name} ${answer[field]}`);
    const noHigher = isOurs(name) ? {} : entry.noHigher;
    return [...breaches(entry.agree, Math.abs), ...breaches(noHigher, (excess) => excess)];
  });
}

function isOurs(name: string): boolean {
  return name.startsWith('exemplars');
}
