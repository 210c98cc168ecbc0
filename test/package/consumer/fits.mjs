// Prints the medoids and losses of inputs that take the main routes, for comparison across hosts.
import { archetypes, Graph, kMedoids, medoid } from 'exemplars';

let state = 1;
const next = () => {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
};
const createPoints = (rows, columns, Type) => ({
  data: Type.from({ length: rows * columns }, (_, index) => {
    const cluster = Math.floor(index / columns) % 8;
    return next() + 2 * ((cluster >> ((index % columns) % 3)) & 1);
  }),
  shape: [rows, columns],
});

const medoids = [];
const losses = [];
for (const points of [createPoints(5000, 2, Float64Array), createPoints(600, 96, Float32Array)]) {
  for (const metric of ['euclidean', 'sqeuclidean', 'manhattan', 'cosine', 'chebyshev']) {
    medoids.push((await medoid(points, { metric })).index);
  }
  losses.push((await kMedoids(points, { k: 8 })).loss, (await archetypes(points, { k: 3 })).rss);
}
const edges = Array.from({ length: 3000 }, (_, node) => [
  node + 1,
  Math.floor(next() * node),
  next(),
]);
medoids.push((await medoid(Graph.fromEdges(edges))).node);
console.log(JSON.stringify({ medoids, losses }));
