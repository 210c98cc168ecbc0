// Textbook distances, the oracles for every test of a metric.
const sumTerms = (a, b, term) => a.reduce((sum, x, i) => sum + term(x, b[i]), 0);
const dot = (a, b) => sumTerms(a, b, (x, y) => x * y);
const toRadians = (degrees) => (degrees * Math.PI) / 180;
const EARTH_RADIUS = 6_371_008.8;

export const distances = {
  euclidean: (a, b) => Math.sqrt(sumTerms(a, b, (x, y) => (x - y) ** 2)),
  sqeuclidean: (a, b) => sumTerms(a, b, (x, y) => (x - y) ** 2),
  cosine: (a, b) => 1 - dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)),
  manhattan: (a, b) => sumTerms(a, b, (x, y) => Math.abs(x - y)),
  chebyshev: (a, b) => a.reduce((max, x, i) => Math.max(max, Math.abs(x - b[i])), 0),
  hamming: (a, b) => sumTerms(a, b, (x, y) => (x === y ? 0 : 1)) / a.length,
  haversine: ([lonA, latA], [lonB, latB]) => {
    const haversine = (degrees) => Math.sin(toRadians(degrees) / 2) ** 2;
    const h =
      haversine(latB - latA) +
      Math.cos(toRadians(latA)) * Math.cos(toRadians(latB)) * haversine(lonB - lonA);
    return 2 * EARTH_RADIUS * Math.asin(Math.min(1, Math.sqrt(h)));
  },
};
