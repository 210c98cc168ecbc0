// The HTML document around every page. It loads no external resource.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatTruncatedList, pluralize, truncateEnd, truncateMiddle } from '../../display.js';
import { getPackageRoot } from '../../native/loader.js';
import type { ReportOptions } from '../input/options.js';
import type { Rows } from '../input/rows.js';
import { isolateText } from '../input/text.js';
import { type Content, html, Markup } from './markup.js';
import { STYLE } from './style.js';

/** Anything but a string is left out. */
export type Sentences = readonly (string | false | undefined)[];

export interface PageContent {
  /** The analysis, such as "Archetypes". */
  kind: string;
  /** The result in one sentence. */
  headline: string;
  /** What the result means, for a reader who is new to it. */
  summary: Sentences;
  /** Reasons to doubt the result. */
  warnings: Sentences;
  sections: Content;
}

const [MAX_LISTED_COLUMNS, MAX_NAME_LENGTH] = [40, 48];

/** The document's text before and after its last section, which may take the bytes that are left. */
export async function renderPage(
  page: PageContent,
  rows: Rows,
  options: ReportOptions,
): Promise<[before: string, after: string]> {
  const script = await readChartScript();
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  const title = options.title
    ? `${page.kind} of ${isolateText(truncateEnd(options.title))}`
    : page.kind;
  const names = rows.usedColumns ?? rows.displayed.names;
  const columns = names?.length ?? rows.displayed.columns;
  const listedNames = names?.map((name, index) =>
    index < MAX_LISTED_COLUMNS ? isolateText(truncateMiddle(name, MAX_NAME_LENGTH)) : name,
  );
  const notes = [
    listedNames && `Columns used: ${formatTruncatedList(listedNames, MAX_LISTED_COLUMNS)}.`,
    'Rows are numbered from 0.',
    rows.points.weights &&
      'Sizes, shares and means are weighted. Dots, silhouettes and counts of labels take each row once.',
    ...(options.notes ?? []),
  ];
  const before = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header>
<p class="kicker">${title} <span>· ${pluralize(rows.count, 'row')}${columns > 0 && ` × ${pluralize(columns, 'column')}`}</span></p>
<h1>${page.headline}</h1>
<p>${page.summary.filter(Boolean).join(' ')} <a href="#find">Find a row</a></p>
${page.warnings.map((warning) => warning && html`<p class="warning">${warning}</p>`)}
<noscript><p>The charts and the search need JavaScript.</p></noscript>
</header>
<main>${page.sections}`;
  const after = html`</main>
<footer>${notes.map((note) => note && html`<p>${note}</p>`)}</footer>
<script>${new Markup(script)}</script>
</body>
</html>
`;
  return [before.text, after.text];
}

/** charts/ with Observable Plot, as the build bundled them. */
function readChartScript(): Promise<string> {
  return readFile(join(getPackageRoot(), 'dist/report/charts.js'), 'utf8');
}
