import { loadAddon, type MetricTraits } from './loader.js';

/** The capabilities of a point metric, as native/metrics defines them. Else undefined. */
export function getMetricTraits(metric: string | undefined): MetricTraits | undefined {
  if (metric === undefined) return undefined;
  const { metrics } = loadAddon();
  return Object.hasOwn(metrics, metric) ? metrics[metric] : undefined;
}

/** Whether a row is [longitude, latitude]. */
export function isSpherical(metric: string | undefined): boolean {
  return getMetricTraits(metric)?.mapping === 'sphere';
}

/** Whether distances are in the units of the columns. */
export function isScaleSensitive(metric: string | undefined): boolean {
  return getMetricTraits(metric)?.mapping === 'scale';
}
