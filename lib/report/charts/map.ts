// A map with zoom. Dots follow each gesture; the coastlines are projected again when it ends.

import { type GeoPermissibleObjects, type GeoProjection, geoDistance, geoPath } from 'd3-geo';
import { create, type Selection } from 'd3-selection';
import { type ZoomTransform, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import { feature, mesh } from 'topojson-client';
import { createElement } from './dom.js';
import { getDotStyle } from './dots.js';
import type { Dot, Figures } from './figures.js';
import { drawMarkers } from './markers.js';
import { fitProjection, MAX_SCALE, type Position } from './projection.js';
import { COLORS } from './theme.js';
import { attachTooltip, hideTooltip } from './tooltip.js';

type Group = Selection<SVGGElement, undefined, null, undefined>;

const EARTH_RADIUS_KM = 6371;
const MAX_SCALE_BAR_WIDTH = 110;
/** At this scale times its width, a map shows the whole world. */
const WORLD_SCALE_PER_PIXEL = 0.15;
const PAN_STEP = 80;
const PAN_DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

let world: { land: GeoPermissibleObjects; borders: GeoPermissibleObjects } | undefined;

export function drawMap({ dots, markers }: Figures['map'], width: number): Element {
  const height = Math.min(560, Math.max(0.55 * width, 320));
  const projection = fitProjection(dots.map(getPosition), width, height);
  const [baseScale, baseTranslation] = [projection.scale(), projection.translate()];
  const project = <Point extends Dot>(point: Point): Point => {
    const [x, y] = projection(getPosition(point)) as number[];
    return { ...point, x, y };
  };
  const [baseDots, baseMarkers] = [dots.map(project), markers.map(project)];
  const getVisible = <Point extends Dot>(points: Point[], transform: ZoomTransform): Point[] =>
    points
      .map((point) => ({ ...point, x: transform.applyX(point.x), y: transform.applyY(point.y) }))
      .filter(({ x, y }) => x >= 0 && x <= width && y >= 0 && y <= height);

  const svg = create('svg').attr('class', 'map').attr('tabindex', 0);
  svg.attr('width', width).attr('height', height).attr('viewBox', [0, 0, width, height]);
  const [land, dotGroup, markerGroup, scaleBar] = [0, 1, 2, 3].map(() => svg.append('g'));
  const { r, fillOpacity } = getDotStyle(dots.length);
  dotGroup.attr('aria-label', 'dot').attr('fill-opacity', fillOpacity);
  const circles = dotGroup.selectAll().data(baseDots).join('circle');
  circles.attr('fill', ({ color }) => color);

  const targets: Dot[] = [];
  let landTransform = zoomIdentity;
  const moveLayers = (transform: ZoomTransform): void => {
    const { k, x, y } = landTransform;
    land.attr('transform', `${transform.scale(1 / k).translate(-x, -y)}`);
    circles.attr('cx', ({ x }) => transform.applyX(x)).attr('cy', ({ y }) => transform.applyY(y));
    circles.attr('r', transform.k >= 4 ? r + 1 : r);
    const frame = { left: 0, top: 0, right: width, bottom: height };
    drawMarkers(markerGroup, getVisible(baseMarkers, transform), frame);
    projection.scale(baseScale * transform.k).translate(transform.apply(baseTranslation));
    drawScaleBar(scaleBar, projection, width, height);
    // Until the map is zoomed, one finger scrolls the page.
    svg.style('touch-action', transform.k === 1 ? 'pan-y' : 'none');
  };
  const finishMove = (transform: ZoomTransform): void => {
    targets.splice(0, Infinity, ...getVisible([...baseMarkers, ...baseDots], transform));
    landTransform = transform;
    drawLand(land.attr('transform', null), projection, width, height);
  };
  moveLayers(zoomIdentity);
  finishMove(zoomIdentity);

  const element = svg.node() as SVGSVGElement;
  const behavior = zoom<SVGSVGElement, undefined>()
    .scaleExtent([Math.min((WORLD_SCALE_PER_PIXEL * width) / baseScale, 1), MAX_SCALE / baseScale])
    .duration(0)
    .touchable(true)
    .filter((event) => isZoomGesture(event, zoomTransform(element).k !== 1))
    .on('zoom', ({ transform }) => {
      hideTooltip();
      moveLayers(transform);
    })
    .on('end', ({ transform }) => transform === landTransform || finishMove(transform));
  svg.call(behavior).on('keydown', (event: KeyboardEvent) => {
    if (!Object.hasOwn(PAN_DIRECTIONS, event.key)) return;
    event.preventDefault();
    const [dx, dy] = PAN_DIRECTIONS[event.key];
    const step = PAN_STEP / zoomTransform(element).k;
    behavior.translateBy(svg, dx * step, dy * step);
  });
  attachTooltip(element, targets);

  const createButton = (text: string, title: string, onclick: () => void) =>
    createElement('button', { title, ariaLabel: title, onclick }, text);
  const buttons = [
    createButton('+', 'Zoom in', () => behavior.scaleBy(svg, 2)),
    createButton('−', 'Zoom out', () => behavior.scaleBy(svg, 1 / 2)),
    createButton('Reset', 'Show all rows', () => behavior.transform(svg, zoomIdentity)),
  ];
  return createElement('div', {}, createElement('div', { className: 'zoom' }, ...buttons), element);
}

function getPosition({ x, y }: Dot): Position {
  return [x, y];
}

/** Leaves the plain wheel, and one finger on a map that is not zoomed, to the page. */
function isZoomGesture(event: MouseEvent & TouchEvent, isZoomed: boolean): boolean {
  if (event.type === 'wheel') return event.ctrlKey || event.metaKey;
  return event.type === 'touchstart' ? isZoomed || event.touches.length > 1 : !event.button;
}

function drawLand(group: Group, projection: GeoProjection, width: number, height: number): void {
  if (!world) {
    const topology = JSON.parse((document.getElementById('world') as Element).textContent);
    const { land, countries } = topology.objects;
    world = {
      land: feature(topology, land),
      borders: mesh(topology, countries, (a, b) => a !== b),
    };
  }
  // A margin of half a screen fills what a drag uncovers.
  projection.clipExtent([
    [-width / 2, -height / 2],
    [1.5 * width, 1.5 * height],
  ]);
  const toPath = geoPath(projection).digits(1);
  group.attr('stroke-width', 0.6).selectChildren().remove();
  const addPath = (
    name: string,
    shape: GeoPermissibleObjects,
    fill: string,
    stroke: string,
  ): void => {
    const path = group
      .append('path')
      .attr('aria-label', name)
      .attr('d', toPath(shape))
      .attr('fill', fill);
    path.attr('stroke', stroke).attr('vector-effect', 'non-scaling-stroke');
  };
  addPath('sea', { type: 'Sphere' }, '#e9f0f7', 'none');
  addPath('land', world.land, 'white', '#9fabbd');
  addPath('borders', world.borders, 'none', '#c6ccd8');
}

/** A round number of kilometres, from west to east at the centre of the view. */
function drawScaleBar(group: Group, projection: GeoProjection, width: number, height: number) {
  const [west, east] = [-1, 1].map(
    (side) => projection.invert?.([(width + side) / 2, height / 2]) as Position,
  );
  const kmPerPixel = EARTH_RADIUS_KM * geoDistance(west, east);
  group.attr('aria-label', 'scale').selectChildren().remove();
  if (!(kmPerPixel > 0)) return;
  const maxLength = MAX_SCALE_BAR_WIDTH * kmPerPixel;
  const power = 10 ** Math.floor(Math.log10(maxLength));
  const length = power * ([5, 2].find((digit) => digit * power <= maxLength) ?? 1);
  group.attr('transform', `translate(10,${height - 10})`);
  const bar = group.append('path').attr('d', `M0,-4v4h${length / kmPerPixel}v-4`);
  bar.attr('fill', 'none').attr('stroke', COLORS.text);
  const label = group.append('text').attr('x', 4).attr('y', -6).attr('fill', COLORS.text);
  label.text(`${length.toLocaleString('en')} km`);
}
