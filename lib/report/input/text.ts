// The caller's text, prepared for display.

/** Letters of right-to-left scripts, and the characters that change the direction of text. */
const DIRECTIONAL =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u202a-\u202e\u2066-\u2069\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** Each would end an isolate early, or leave one open. */
const ISOLATE_BREAKS = /[\u2066-\u2069\n\r\u0085\u2029]/g;

/** Keeps right-to-left text from reordering its neighbours. Unlike <bdi>, it also works in SVG. */
export function isolateText(text: string): string {
  return DIRECTIONAL.test(text) ? `\u2068${text.replace(ISOLATE_BREAKS, ' ')}\u2069` : text;
}

export function formatLabel(value: unknown): string {
  return String(value ?? '');
}

/** A label where it stands as a name, which must be visible. */
export function nameEmptyLabel(label: string): string {
  return label.trim() === '' ? '(empty)' : label;
}
