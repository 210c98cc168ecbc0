// Runs every family once, on points whose answers test/package/project.ts knows.
module.exports = async ({ medoid, kMedoids, archetypes, coreset, Graph }, { readPoints }) => {
  const points = await readPoints('points.csv');
  const float32 = { data: Float32Array.from(points.data), shape: points.shape };
  const medoids = {};
  for (const metric of ['euclidean', 'manhattan', 'cosine', 'chebyshev']) {
    const results = await Promise.all([
      medoid(points, { metric }),
      medoid(points, { metric, method: 'brute' }),
      medoid(float32, { metric }),
    ]);
    medoids[metric] = results.map(({ index }) => index);
  }
  const path = Graph.fromEdges(['ab', 'bc', 'cd', 'de'].map((pair) => [...pair]));
  return {
    medoids,
    node: (await medoid(path)).node,
    clusterMedoids: [...(await kMedoids(points, { k: 1 })).medoids],
    explainedVariance: (await archetypes(points, { k: 3 })).explainedVariance,
    hasCoreset: (await coreset(points, { size: 50 })).indices.length > 0,
    errorCode: await medoid([[1], [Number.NaN]]).catch(({ code }) => code),
  };
};
