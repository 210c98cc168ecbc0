// Runs in the browser: draws each <figure> from the JSON inside it, and again when it is resized.

import { drawSilhouettes, drawSizes } from './bands.js';
import { drawCurve, drawHistogram } from './curves.js';
import { drawSimplex } from './dots.js';
import type { ChartKind, Figures } from './figures.js';
import { createFinder } from './finder.js';
import { drawMap } from './map.js';
import { preparePrinting } from './print.js';
import { drawHeatmap, drawOverview, drawProfile, drawSeries } from './profiles.js';
import { drawScatter } from './scatter.js';
import { hideTooltip } from './tooltip.js';

const charts: { [K in ChartKind]: (figure: Figures[K], width: number) => Element } = {
  profile: drawProfile,
  overview: drawOverview,
  series: drawSeries,
  heatmap: drawHeatmap,
  simplex: drawSimplex,
  scatter: drawScatter,
  map: drawMap,
  histogram: drawHistogram,
  curve: drawCurve,
  sizes: drawSizes,
  silhouettes: drawSilhouettes,
};

for (const element of document.querySelectorAll('figure')) {
  const source = element.firstElementChild as Element;
  const figure = JSON.parse(source.textContent);
  let drawnWidth = 0;
  const draw = (): void => {
    if (element.clientWidth === drawnWidth) return;
    drawnWidth = element.clientWidth;
    hideTooltip();
    element.replaceChildren(source, charts[element.dataset.kind as ChartKind](figure, drawnWidth));
  };
  draw();
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(element);
}

for (const table of document.querySelectorAll('table')) preparePrinting(table);
void createFinder(document.querySelector('.finder') as HTMLElement);
