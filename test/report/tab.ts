// A browser tab that opens pages from disk. Set EXEMPLARS_SCREENSHOTS to a directory to save them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'puppeteer-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { type BrowserName, launchBrowser } from '../../scripts/browsers.js';
import { createTempDirectory } from '../io/support.js';

export const [DESKTOP, PHONE] = [1280, 390];

/** Registers the hooks that start and stop the browser. */
export function useTab(browserName: BrowserName) {
  const { directory } = createTempDirectory();
  let browser: Browser;
  let tab: Page;
  let errors: string[] = [];
  beforeAll(async () => {
    browser = await launchBrowser(browserName);
    tab = await browser.newPage();
    tab.on('console', (message) => errors.push(message.text()));
    tab.on('pageerror', (error) => errors.push(error.message));
    tab.on(
      'request',
      (request) => /^(file|data):/.test(request.url()) || errors.push(request.url()),
    );
  });
  afterAll(() => browser?.close());

  const setWidth = (width) => tab.setViewport({ width, height: 800, hasTouch: true });

  /** Checks the invariants of every page. */
  async function checkPage(name) {
    const screenshots = process.env.EXEMPLARS_SCREENSHOTS;
    const path =
      screenshots && join(screenshots, `${name}-${tab.viewport().width}-${browserName}.png`);
    if (path) await tab.screenshot({ path, fullPage: true });
    const state = await tab.evaluate(() => ({
      undrawnCount: document.querySelectorAll('figure:not(:has(svg))').length,
      overflows: document.documentElement.scrollWidth > innerWidth,
      invalidText: [...document.querySelectorAll('header, section')]
        .map(({ outerHTML }) => outerHTML.replace(/<script type="application\/gzip">[^<]*/, ''))
        .join('')
        .match(/.{0,20}(NaN|undefined|Infinity)/)?.[0],
    }));
    expect({ ...state, errors }).toEqual({ undrawnCount: 0, overflows: false, errors: [] });
  }

  return {
    async open(name, page, width = DESKTOP): Promise<Page> {
      expect(Buffer.byteLength(page)).toBeLessThan(5e6);
      const file = join(directory, `${name}.html`);
      writeFileSync(file, page);
      errors = [];
      await setWidth(width);
      await tab.goto(pathToFileURL(file).href);
      await tab.waitForSelector('.finder table');
      await checkPage(name);
      return tab;
    },
    /** Waits until the charts are drawn again. */
    async resize(name, width): Promise<void> {
      await setWidth(width);
      await tab.waitForFunction(
        (maxWidth) =>
          [...document.querySelectorAll('figure svg')].every(
            (svg) => Number(svg.getAttribute('width')) < maxWidth,
          ),
        {},
        width,
      );
      await checkPage(name);
    },
  };
}

export function getTexts(tab: Page, selector: string): Promise<string[]> {
  return tab.$$eval(selector, (elements) => elements.map(({ textContent }) => textContent));
}

/** Each element's box on the screen, with its centre as `x` and `y`. */
export function getBoxes(tab: Page, selector: string) {
  return tab.$$eval(selector, (elements) =>
    elements.map((element) => {
      const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
      return { left, top, right, bottom, width, height, x: left + width / 2, y: top + height / 2 };
    }),
  );
}

/** The cells of the rows that the finder shows. */
export function getFinderCells(tab: Page): Promise<string[][]> {
  return tab.$$eval('.finder tbody tr', (lines) =>
    lines.map((line) => [...line.cells].map(({ textContent }) => textContent)),
  );
}

/**
 * Checks that the tooltip of every mark lies inside the screen, and returns the texts. The
 * outermost marks are also tapped, through the browser's own input.
 */
export async function checkTooltips(tab: Page, selector: string): Promise<string[]> {
  await tab.$eval(selector, (mark) => mark.closest('svg').scrollIntoView({ block: 'start' }));
  const tooltips = await tab.$$eval(selector, (marks) =>
    marks
      .map((mark) => [mark, mark.getBoundingClientRect()])
      .map(([mark, { x, y, width, height }]) => {
        const position = { clientX: x + width / 2, clientY: y + height / 2 };
        mark.dispatchEvent(new PointerEvent('pointermove', { ...position, bubbles: true }));
        const tooltip = document.querySelector('[role=tooltip]');
        const { left, top, right, bottom } = tooltip.getBoundingClientRect();
        const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
        return { text: tooltip.textContent, isVisible: isInside && !tooltip.hidden };
      }),
  );
  expect(tooltips.length).toBeGreaterThan(0);
  expect(tooltips.filter(({ isVisible }) => !isVisible)).toEqual([]);

  const boxes = (await getBoxes(tab, selector)).sort((a, b) => a.x - b.x);
  // Two taps on one mark would be a double tap, which zooms a map.
  for (const { x, y } of new Set([boxes[0], boxes.at(-1)])) {
    await tab.keyboard.press('Escape');
    expect((await getBoxes(tab, '[role=tooltip]'))[0].width).toBe(0);
    await tab.touchscreen.tap(x, y);
    const [{ left, right, width }] = await getBoxes(tab, '[role=tooltip]');
    expect([width > 0, left >= 0, right <= tab.viewport().width]).toEqual([true, true, true]);
  }
  return tooltips.map(({ text }) => text);
}
