// References to options, in errors and notes. The command line formats them as flags.
import type { Layout } from '../data/layout.js';
import { formatMessage, type Message, type OptionReference } from '../errors.js';

type Notes = Pick<Layout, 'notes' | 'noteParts'>;

/** "option columns" in the API, where the bare name would read as an ordinary word. */
export function referToOption(option: string): OptionReference {
  return { option, apiText: `option ${option}` };
}

/** Returns the note's text for `layout.notes`, and keeps its parts for `formatNotes`. */
export function registerNote(layout: Notes, ...parts: Message[]): string {
  const text = formatMessage(parts);
  layout.noteParts = { ...layout.noteParts, [text]: parts };
  return text;
}

export function formatNotes(
  { notes, noteParts }: Notes,
  formatOption: (reference: OptionReference) => string,
): string[] {
  return notes.map((note) => formatMessage(noteParts?.[note] ?? note, formatOption));
}
