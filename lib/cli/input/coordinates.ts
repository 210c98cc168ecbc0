// The longitude and latitude of each row, for `--out FILE.geojson`.
import { extname } from 'node:path';
import { findCoordinates } from '../../data/coordinates.js';
import type { Layout } from '../../data/layout.js';
import { toNumber } from '../../io/table/cells.js';
import type { FloatArray, Matrix } from '../../matrix.js';
import { isSpherical } from '../../native/metrics.js';
import { createUsageError } from '../errors.js';

export type PositionGetter = (row: number) => number[];

export function isGeoJsonPath(path: string | undefined): boolean {
  return extname(path ?? '').toLowerCase() === '.geojson';
}

/** The indices of the longitude and the latitude, among the features and then the labels. */
function findNamedCoordinates({ columns, labels, isDistances }: Layout): number[] | undefined {
  if (!columns) return undefined;
  const features = isDistances ? columns.map(() => '') : columns;
  // The blank name keeps two columns from being taken for coordinates by their order alone.
  return (
    findCoordinates([...features, '']) ??
    findCoordinates([...features, ...labels.map(({ name }) => name), ''])
  );
}

/** Rejects, before any work is done, GeoJSON output of an input without coordinates. */
export function checkGeoJsonOutput(
  { out, metric }: { out?: string; metric?: string },
  layout?: Layout,
): void {
  if (!isGeoJsonPath(out) || isSpherical(metric) || (layout && findNamedCoordinates(layout)))
    return;
  throw createUsageError(
    `--out ${out} needs coordinates: `,
    layout
      ? 'use --metric haversine, or name columns such as longitude and latitude in --columns or --labels'
      : 'this input has none, so write .csv or .json',
  );
}

/** `checkGeoJsonOutput` has accepted the layout, so unnamed coordinates are the two features. */
export function createPositionGetter(
  layout: Layout,
  points: Matrix<FloatArray>,
  getLabel: (row: number, label: number) => string,
): PositionGetter {
  const { width, decimal } = layout;
  let indices: number[] | undefined;
  return (row) => {
    indices ??= findNamedCoordinates(layout) ?? [0, 1];
    return indices.map((index) =>
      index < width ? points.row(row)[index] : toNumber(getLabel(row, index - width), decimal),
    );
  };
}
