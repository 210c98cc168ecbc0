// One tooltip for the whole page. It is HTML, so that it wraps and can stay inside the screen.

import { createElement } from './dom.js';

/** A point in its chart's pixels. */
export interface Target {
  x: number;
  y: number;
  tip: string;
}

const [SCREEN_MARGIN, TARGET_GAP, DEFAULT_REACH] = [4, 14, 30];

const tooltip = createElement('div', { className: 'tooltip', role: 'tooltip', hidden: true });
const cursor = createElement('div', { className: 'cursor', hidden: true });
document.body.append(cursor, tooltip);
// In the capture phase, so that a chart's own listener can show it again.
document.addEventListener('pointerdown', hideTooltip, true);
document.addEventListener('keydown', ({ key }) => key === 'Escape' && hideTooltip());

export function hideTooltip(): void {
  tooltip.hidden = true;
  cursor.hidden = true;
}

/** Shows the target nearest the mouse or a tap, if within `reach` pixels. `targets` may change. */
export function attachTooltip(
  chart: SVGSVGElement,
  targets: readonly Target[],
  reach = DEFAULT_REACH,
): void {
  const update = ({ clientX, clientY }: PointerEvent): void => {
    const toScreen = chart.getScreenCTM() as DOMMatrix;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toScreen.inverse());
    let [nearest, leastDistance]: [Target | undefined, number] = [undefined, reach];
    for (const target of targets) {
      const distance = Math.hypot(target.x - x, target.y - y);
      if (distance < leastDistance) [nearest, leastDistance] = [target, distance];
    }
    if (!nearest) hideTooltip();
    else showTooltip(nearest.tip, new DOMPoint(nearest.x, nearest.y).matrixTransform(toScreen));
  };
  chart.addEventListener('pointerdown', update);
  chart.addEventListener('pointermove', update);
  // The browser cancels a touch that turns into a scroll.
  chart.addEventListener('pointercancel', hideTooltip);
  chart.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || hideTooltip());
}

function showTooltip(text: string, { x, y }: DOMPoint): void {
  tooltip.textContent = text;
  tooltip.hidden = false;
  cursor.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const { clientWidth, clientHeight } = document.documentElement;
  const clamp = (position: number, max: number): number =>
    Math.max(Math.min(position, max - SCREEN_MARGIN), SCREEN_MARGIN);
  // Prefer the side that a finger does not cover.
  const top = y - TARGET_GAP - height >= SCREEN_MARGIN ? y - TARGET_GAP - height : y + TARGET_GAP;
  moveTo(tooltip, clamp(x - width / 2, clientWidth - width), clamp(top, clientHeight - height));
  moveTo(cursor, x, y);
}

function moveTo({ style }: HTMLElement, clientX: number, clientY: number): void {
  style.translate = `${Math.round(clientX + scrollX)}px ${Math.round(clientY + scrollY)}px`;
}
