// A model's output for each row: its mixture of archetypes, or its cluster.
import type { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import type { KMedoidsModel } from '../../algorithms/kmedoids/model.js';
import type { FloatArray, Matrix } from '../../matrix.js';
import type { InferenceOptions } from '../../schema/common.js';
import type { PredictOptions } from '../../schema/kmedoids.js';
import { getIdentityColumns } from '../input/model.js';
import { callOnRows, type Input, type Rows } from '../input/table.js';
import { type Cell, createBatch, type RecordBatch, type RecordColumn } from './records.js';

/** Scores some points, as the `columns` of `--out` and as the `fields` of `--json`. */
export type Scorer = (
  points: Matrix<FloatArray>,
  options: InferenceOptions,
) => Promise<Record<'columns' | 'fields', RecordColumn[]>>;

export function getArchetypeNames({ k }: ArchetypeModel): string[] {
  return Array.from({ length: k }, (_, index) => `A${index}`);
}

export function createMixtureScorer(model: ArchetypeModel, threads?: number): Scorer {
  return async (points, options) => {
    const { mixtures, residuals } = await model.transform(points, { ...options, threads });
    const coefficients = getArchetypeNames(model).map(
      (name, index): RecordColumn => [name, (row) => mixtures.data[row * model.k + index]],
    );
    return {
      columns: [...coefficients, ['residual', (row) => residuals[row]]],
      fields: [
        ['mixtures', (row) => Array.from(mixtures.row(row))],
        ['residuals', (row) => residuals[row]],
      ],
    };
  };
}

/** Each row's cluster and distance, as `columns` of `--out` and `fields` of `--json`. */
export function getAssignmentColumns({
  labels,
  distances,
}: Pick<KMedoidsModel, 'labels' | 'distances'>): Record<'columns' | 'fields', RecordColumn[]> {
  return {
    columns: [
      ['cluster', (row) => labels[row]],
      ['distance', (row) => distances[row]],
    ],
    fields: [
      ['labels', (row) => labels[row]],
      ['distances', (row) => distances[row]],
    ],
  };
}

export function createClusterScorer(model: KMedoidsModel, predictOptions: PredictOptions): Scorer {
  return async (points, options) => {
    return getAssignmentColumns(await model.predict(points, { ...options, ...predictOptions }));
  };
}

/** The reader has put the columns in the model's order, so the model must not select them again. */
function scoreRows(rows: Rows, scorer: Scorer): ReturnType<Scorer> {
  const { points } = rows;
  const columns = getIdentityColumns(points);
  return callOnRows(rows, (onProgress) => scorer(points, { columns, onProgress }));
}

/** `getExtraColumns` receives the getter of the first column of scores, such as the cluster. */
export async function* scoreAsRecords(
  input: Input,
  scorer: Scorer,
  getExtraColumns?: (rows: Rows, getScore: (row: number) => number) => RecordColumn[],
): AsyncGenerator<RecordBatch> {
  for await (const rows of input.readBlocks()) {
    const { columns } = await scoreRows(rows, scorer);
    const extraColumns = getExtraColumns?.(rows, (row) => Number(columns[0][1](row))) ?? [];
    yield createBatch(rows, [...columns, ...extraColumns]);
  }
}

/** Each field has an entry for every row of the file, which is null if the row was dropped. */
export async function scoreAsJson(input: Input, scorer: Scorer): Promise<object> {
  const json: Record<string, (Cell | null)[]> = {};
  for await (const rows of input.readBlocks()) {
    for (const [name, getCell] of (await scoreRows(rows, scorer)).fields) {
      json[name] ??= Array(input.rowCount + input.droppedCount).fill(null);
      for (let row = 0; row < rows.points.shape[0]; row++) {
        json[name][rows.getFileIndex(row)] = getCell(row);
      }
    }
  }
  return json;
}
