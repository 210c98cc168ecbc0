// The region of the plane that a scatter chart shows.
import type { Dot } from './figures.js';

export interface Interval {
  centre: number;
  radius: number;
}
export type Viewport = Record<'x' | 'y', Interval>;

/** The inliers exclude this fraction of the dots at each end of an axis. */
const TAIL_FRACTION = 0.02;
/** The viewport's size relative to the inliers' range. */
const INLIER_PADDING = 1.3;
/** Outliers are hidden only if that magnifies the rest by this factor. */
const MIN_ZOOM = 2.5;

function getInterval(dots: Dot[], axis: 'x' | 'y', tail: number): Interval {
  // Halve first, so that the sum and difference cannot overflow.
  const values = dots.map((point) => point[axis] / 2).sort((a, b) => a - b);
  const trimCount = Math.floor(tail * values.length);
  const [low, high] = [values[trimCount], values[values.length - 1 - trimCount]];
  return { centre: low + high, radius: high - low };
}

export function getFullViewport(dots: Dot[]): Viewport {
  return { x: getInterval(dots, 'x', 0), y: getInterval(dots, 'y', 0) };
}

/** A viewport without the outliers, if it magnifies by at least `MIN_ZOOM`. */
export function getInlierViewport(dots: Dot[]): Viewport | undefined {
  const viewport = getFullViewport(dots);
  let zoom = 1;
  for (const axis of ['x', 'y'] as const) {
    const { centre, radius } = getInterval(dots, axis, TAIL_FRACTION);
    if (radius === 0 || INLIER_PADDING * radius >= viewport[axis].radius) continue;
    zoom = Math.max(zoom, viewport[axis].radius / (INLIER_PADDING * radius));
    viewport[axis] = { centre, radius: INLIER_PADDING * radius };
  }
  return zoom >= MIN_ZOOM ? viewport : undefined;
}

/** Adds padding, and widens one axis so that a unit of x is `aspect` times a unit of y. */
export function fitViewport(
  { x, y }: Viewport,
  plotWidth: number,
  plotHeight: number,
  aspect?: number,
): Viewport {
  const pad = ({ centre }: Interval, radius: number): Interval => ({
    centre,
    radius: 1.06 * radius || 1,
  });
  if (!aspect) return { x: pad(x, x.radius), y: pad(y, y.radius) };
  const unitsPerPixel = Math.max((x.radius * aspect) / plotWidth, y.radius / plotHeight);
  return { x: pad(x, (unitsPerPixel * plotWidth) / aspect), y: pad(y, unitsPerPixel * plotHeight) };
}

/** The point's x and y, each from −1 to 1 inside the viewport. */
export function normalizePoint(point: Dot, { x, y }: Viewport): number[] {
  return [(point.x - x.centre) / x.radius, (point.y - y.centre) / y.radius];
}
