/** Names the choice that `word` is a misspelling of, or else lists them all. */
export function suggestChoice(word: string, choices: readonly string[]): string {
  const countEdits = (choice: string): number =>
    computeEditDistance(word.toLowerCase(), choice.toLowerCase());
  const isNear = (choice: string): boolean =>
    Math.abs(choice.length - word.length) <= 2 &&
    countEdits(choice) <= Math.min(2, choice.length / 3);
  const [nearest] = choices.filter(isNear).sort((a, b) => countEdits(a) - countEdits(b));
  if (nearest !== undefined) return `did you mean "${nearest}"?`;
  return `expected one of ${choices.slice(0, 30).join(', ')}${choices.length > 30 ? ', …' : ''}`;
}

function computeEditDistance(a: string, b: string): number {
  let previousRow = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const substitution = previousRow[j] + (a[i] === b[j] ? 0 : 1);
      row.push(Math.min(row[j] + 1, previousRow[j + 1] + 1, substitution));
    }
    previousRow = row;
  }
  return previousRow[b.length];
}
