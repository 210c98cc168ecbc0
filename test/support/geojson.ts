export function createFeature(coordinates, properties = {}) {
  return { type: 'Feature', geometry: { type: 'Point', coordinates }, properties };
}

export function createCollection(features) {
  return { type: 'FeatureCollection', features };
}
