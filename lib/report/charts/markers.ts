// The medoids' rings. A name stands inside its ring, or else at the end of a line from it.

import type { Selection } from 'd3-selection';
import type { Marker } from './figures.js';
import { COLORS, measureTextWidth } from './theme.js';

export interface Frame {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A rectangle, by its centre. */
interface Box {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
}

const [LARGE_RADIUS, SMALL_RADIUS, LABEL_HALF_HEIGHT] = [10, 4.5, 7];
/** The gaps between a ring and its label that are tried, in order. */
const LEADER_LENGTHS = [7, 18, 32];
const DIRECTIONS = [-90, 90, 0, 180, -45, -135, 45, 135].map(
  (degrees) => (degrees * Math.PI) / 180,
);

/** Replaces the contents of `group`. `markers` are in pixels. */
export function drawMarkers<Datum>(
  group: Selection<SVGGElement, Datum, null, undefined>,
  markers: readonly Marker[],
  frame: Frame,
): void {
  const rings = markers.map((marker) => {
    const isClear = (other: Marker): boolean =>
      other === marker || Math.hypot(other.x - marker.x, other.y - marker.y) > 2 * LARGE_RADIUS + 2;
    const holdsName =
      measureTextWidth([marker.name]) <= 1.5 * LARGE_RADIUS && markers.every(isClear);
    const radius = holdsName ? LARGE_RADIUS : SMALL_RADIUS;
    return { ...marker, holdsName, radius, halfWidth: radius + 1, halfHeight: radius + 1 };
  });
  const obstacles: Box[] = [...rings];
  group.attr('aria-label', 'medoids').attr('text-anchor', 'middle').attr('font-weight', 700);
  group.attr('font-size', 11).attr('fill', COLORS.text).selectChildren().remove();
  for (const ring of rings) {
    const { x, y, color, name, holdsName, radius } = ring;
    const label = holdsName ? ring : findFreeBox(ring, obstacles, frame);
    const item = group.append('g');
    if (label && !holdsName) {
      obstacles.push(label);
      const { halfWidth, halfHeight } = label;
      item.append('path').attr('d', `M${x},${y}L${label.x},${label.y}`).attr('stroke', COLORS.text);
      const box = item.append('rect').attr('fill', 'white').attr('stroke', color).attr('rx', 4);
      box.attr('x', label.x - halfWidth).attr('width', 2 * halfWidth);
      box.attr('y', label.y - halfHeight).attr('height', 2 * halfHeight);
    }
    const circle = item.append('circle').attr('cx', x).attr('cy', y).attr('r', radius);
    circle.attr('fill', `color-mix(in srgb, ${color} 40%, white)`);
    circle.attr('stroke', COLORS.text).attr('stroke-width', 1.8);
    if (label)
      item.append('text').attr('x', label.x).attr('y', label.y).attr('dy', '0.35em').text(name);
  }
}

/** The nearest box for the ring's name that covers no ring or label, and whose line crosses none. */
function findFreeBox(ring: Marker & Box, obstacles: readonly Box[], frame: Frame): Box | undefined {
  const [halfWidth, halfHeight] = [measureTextWidth([ring.name]) / 2 + 3, LABEL_HALF_HEIGHT];
  const others = obstacles.filter(
    (other) => !intersects(other, { ...ring, halfWidth: 2, halfHeight: 2 }),
  );
  for (const length of LEADER_LENGTHS) {
    for (const angle of DIRECTIONS) {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const x = ring.x + cos * (SMALL_RADIUS + length + halfWidth);
      const y = ring.y + sin * (SMALL_RADIUS + length + halfHeight);
      const box = { x, y, halfWidth, halfHeight };
      const isInside =
        x - halfWidth >= frame.left &&
        x + halfWidth <= frame.right &&
        y - halfHeight >= frame.top &&
        y + halfHeight <= frame.bottom;
      if (!isInside || obstacles.some((other) => intersects(other, box))) continue;
      const leaderPoints = [0.25, 0.5, 0.75].map((fraction) => ({
        x: ring.x + fraction * (x - ring.x),
        y: ring.y + fraction * (y - ring.y),
        halfWidth: 0,
        halfHeight: 0,
      }));
      if (!leaderPoints.some((point) => others.some((other) => intersects(other, point))))
        return box;
    }
  }
  return undefined;
}

function intersects(a: Box, b: Box): boolean {
  return (
    Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth + 1 &&
    Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight + 1
  );
}
