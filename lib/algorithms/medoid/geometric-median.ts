import { runAdmitted } from '../../data/admission.js';
import { packDataset, runOnDataset } from '../../data/dataset.js';
import { attachToJSON } from '../../data/model/json.js';
import type { Points } from '../../data/points.js';
import type { StoredPoints } from '../../data/stored.js';
import type { ColumnKey } from '../../schema/common.js';
import { getDiagnostics, type WithDiagnostics } from '../../schema/diagnostics.js';
import type { ColumnsOf } from '../../schema/fields.js';
import type { GeometricMedianOptions } from '../../schema/medoid.js';
import { geometricMedianParameters, geometricMedianSchema } from '../../schema/medoid.js';
import { pickOptions, validateOptions } from '../../schema/option.js';

export interface GeometricMedianResult extends WithDiagnostics {
  point: Float64Array;
  /** The weighted mean distance from `point` to all rows. */
  energy: number;
  /** False if `maxIterations` stopped the search. */
  converged: boolean;
}

/** The point, not necessarily a row, with the least mean Euclidean distance to all rows. */
export async function geometricMedian<
  Row extends object = object,
  Column extends ColumnKey = ColumnKey,
>(
  input: Points | StoredPoints | readonly Row[],
  rawOptions?: GeometricMedianOptions & ColumnsOf<Row, Column>,
): Promise<GeometricMedianResult> {
  const options = validateOptions(rawOptions, geometricMedianSchema);
  const parameters = pickOptions(options, geometricMedianParameters);
  return await runAdmitted('geometricMedian', input, options, async () => {
    const points = await packDataset(input, options);
    const nativeResult = await runOnDataset('geometricMedian', { points, ...parameters }, options);
    const { point, energy, converged } = nativeResult;
    return {
      point: attachToJSON(point),
      energy,
      converged,
      diagnostics: getDiagnostics(nativeResult),
    };
  });
}
