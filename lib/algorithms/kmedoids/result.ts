// Turns the result of a native fit into the fields of a model.

import type * as schema from '../../schema/kmedoids.js';
import type { Cluster, ModelFields } from './format.js';
import { unpackProof } from './limits.js';
import { explainChoiceOfK } from './reason.js';

export function unpackClustering(
  nativeResult: schema.NativeClustering,
  metric: ModelFields['metric'],
  count: number,
  fit: schema.KMedoidsFit,
): ModelFields {
  const { minK, isRange } = fit;
  const medoids = Array.from(nativeResult.medoids);
  const scores = Array.from(nativeResult.losses, (loss, index) => ({
    k: minK + index,
    loss,
    silhouette: nativeResult.silhouettes[index],
  }));
  const { loss, silhouette } = scores[medoids.length - minK];
  const sizes = Array.from(nativeResult.sizes);
  const clusters = medoids.map((_, label) => unpackCluster(nativeResult, label, metric !== 'cost'));
  const { converged } = nativeResult;
  const proof = unpackProof(nativeResult, loss);
  const fields = {
    metric,
    count,
    medoids,
    sizes,
    clusters,
    loss,
    ...proof,
    converged,
    ...unpackConstraints(nativeResult, fit),
  };
  if (!isRange) return fields;
  const { hasStructure } = nativeResult;
  const kReason = explainChoiceOfK(medoids.length, scores, fit.maxK, count, nativeResult);
  return { ...fields, silhouette, scores, kReason, hasStructure };
}

function unpackCluster(
  nativeResult: schema.NativeClustering,
  label: number,
  isMedoidAnItem: boolean,
): Cluster {
  const { medoids, sizes, clusterLosses, maxDistances, typicalRows } = nativeResult;
  const [medoid, size] = [medoids[label], sizes[label]];
  const typicalCount = typicalRows.length / medoids.length;
  const typical = size > 0 && isMedoidAnItem ? [medoid] : [];
  for (let rank = 0; rank < typicalCount && typical.length < typicalCount; rank++) {
    const row = typicalRows[label * typicalCount + rank];
    if (row >= 0 && !(isMedoidAnItem && row === medoid)) typical.push(row);
  }
  const meanDistance = size > 0 ? clusterLosses[label] / size : 0;
  return { medoid, size, meanDistance, maxDistance: maxDistances[label], typical };
}

function unpackConstraints(
  { medoids, loads }: schema.NativeClustering,
  { fixed, capacities }: schema.KMedoidsFit,
) {
  const fields: Pick<ModelFields, 'fixed' | 'loads' | 'capacities'> = {};
  if (fixed) fields.fixed = Array.from(fixed);
  if (!capacities) return fields;
  fields.loads = Array.from(loads);
  fields.capacities = Array.from(medoids, (site) => capacities[capacities.length > 1 ? site : 0]);
  return fields;
}
