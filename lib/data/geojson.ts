// GeoJSON points (RFC 7946) as records: `longitude`, `latitude`, and each feature's properties.

import { isList, isObject } from '../schema/option.js';

/** A FeatureCollection of points, a GeometryCollection of points, or a MultiPoint. */
export type GeoJsonPoints =
  | { type: 'FeatureCollection'; features: readonly object[] }
  | { type: 'GeometryCollection'; geometries: readonly object[] }
  | { type: 'MultiPoint'; coordinates: readonly (readonly number[])[] };

export const COORDINATE_FIELDS = ['longitude', 'latitude'];

/** Whether `value` is a Feature, whatever its geometry, or a Point. */
export function isGeoJsonRow(value: unknown): boolean {
  if (!isObject(value)) return false;
  const { type } = value as { type?: unknown };
  return type === 'Feature' ? 'geometry' in value : type === 'Point' && 'coordinates' in value;
}

/** The members of a GeoJSON collection. Any other value is returned as it is. */
export function unwrapGeoJson(value: unknown): unknown {
  if (!isObject(value)) return value;
  const { type, features, geometries, coordinates } = Object(value);
  if (type === 'FeatureCollection' && Array.isArray(features)) return features;
  if (type === 'GeometryCollection' && Array.isArray(geometries)) return geometries;
  return type === 'MultiPoint' && Array.isArray(coordinates) ? coordinates : value;
}

/**
 * The position of a Feature or a Point; perhaps with an altitude. For another geometry, a
 * description such as "a Polygon geometry", which an error can quote.
 */
export function getPosition(row: object): ArrayLike<unknown> | string | undefined {
  const { type, coordinates } = Object('geometry' in row ? row.geometry : row);
  // GIS programs often export single points as MultiPoints.
  const isSingle = type === 'MultiPoint' && isList(coordinates) && coordinates.length === 1;
  const position = isSingle ? coordinates[0] : type === 'Point' && coordinates;
  if (isList(position)) return position;
  return typeof type === 'string' && type !== 'Point' ? `a ${type} geometry` : undefined;
}

/** A coordinate, a property, or a member such as `id`. */
export function getGeoJsonField(row: object, field: string): unknown {
  const axis = COORDINATE_FIELDS.indexOf(field);
  if (axis < 0) return Object(Object(row).properties)[field] ?? Object(row)[field];
  const position = getPosition(row);
  return typeof position === 'object' ? position[axis] : position;
}

/** The fields that `getGeoJsonField` finds in `row`, or the keys of any other record. */
export function getRecordFields(row: unknown): object {
  return isGeoJsonRow(row) ? { ...Object(row), ...Object(row).properties } : Object(row);
}
