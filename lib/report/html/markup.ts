// An HTML template tag that escapes every interpolated value other than `Markup`.

export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

export function html(markup: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: markup }, ...contents.map(renderContent)));
}

function renderContent(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(renderContent).join('');
  if (content === false || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** JSON with `<` escaped, so that it cannot close its script element. */
export function serializeScriptJson(value: unknown): Markup {
  return new Markup(JSON.stringify(value).replaceAll('<', '\\u003c'));
}
