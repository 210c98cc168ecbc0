import { runAdmitted } from '../../data/admission.js';
import { packIndices } from '../../data/arrays.js';
import { type PackedDataset, packDataset, runOnDataset } from '../../data/dataset.js';
import { packForModel } from '../../data/model/inputs.js';
import type { Points } from '../../data/points.js';
import { createNeedsMemoryError, StoredPoints } from '../../data/stored.js';
import { createOptionError, ExemplarsError } from '../../errors.js';
import { archetypeParameters, archetypeSchema } from '../../schema/archetypes.js';
import type { ColumnKey, KOption, PointOptions } from '../../schema/common.js';
import { MAX_K } from '../../schema/coreset.js';
import { attachDiagnostics } from '../../schema/diagnostics.js';
import type { ColumnsOf, IsRange, RequiredK } from '../../schema/fields.js';
import type { InputOptions, ValidatedOptions } from '../../schema/option.js';
import { isList, pickOptions, validateOptions } from '../../schema/option.js';
import type { Numbers } from '../../schema/validators.js';
import { assertKAtMost, resolveK } from '../k-range.js';
import { ArchetypeModel } from './model.js';
import { unpackFields } from './result.js';

export interface ArchetypeOptions extends PointOptions, InputOptions<typeof archetypeSchema> {
  /**
   * Starts from an earlier model, from k points, or from the rows with these k indices. With a
   * model, `standardize`, `robust` and `method` default to the model's.
   */
  init?: ArchetypeModel | Points | undefined;
}

/**
 * Finds k extreme points, each a mixture of rows, whose mixtures fit all rows best
 * (Cutler and Breiman, 1994).
 */
export async function archetypes<
  Row extends object = object,
  Column extends ColumnKey = ColumnKey,
  K extends KOption = KOption,
  Key extends keyof ArchetypeOptions = keyof ArchetypeOptions,
>(
  points: Points | StoredPoints | readonly Row[],
  rawOptions: ArchetypeOptions & ColumnsOf<Row, Column> & RequiredK<K, Key>,
): Promise<ArchetypeModel<true, IsRange<K>>> {
  const options = validateOptions(inheritOptions(rawOptions), archetypeSchema);
  return await runAdmitted('archetypes', points, options, () => fitArchetypes(points, options));
}

/** With a model as `init`, the options that define the fit default to the model's. */
export function inheritOptions<Options extends ArchetypeOptions>(options: Options): Options {
  const init = options?.init;
  if (!(init instanceof ArchetypeModel)) return options;
  return {
    ...options,
    standardize: options.standardize ?? init.scale !== undefined,
    robust: options.robust ?? init.outliers !== undefined,
    method: options.method ?? init.method,
  };
}

async function fitArchetypes(
  points: Points | StoredPoints,
  options: ValidatedOptions<typeof archetypeSchema>,
): Promise<ArchetypeModel> {
  const { coreset } = options;
  if (coreset && (options.bootstrap > 0 || options.method === 'archetypoids')) {
    const other =
      options.bootstrap > 0 ? { option: 'bootstrap' } : { option: 'method', value: options.method };
    throw createOptionError('coreset', 'does not apply with ', other);
  }
  if (options.robust && points instanceof StoredPoints)
    throw createNeedsMemoryError({ option: 'robust' });
  const packed = await packDataset(points, options);
  const initial = options.init && (await packInit(options.init, packed, options));
  const range = resolveK(options.k, initial?.k, 'ERR_SHAPE');
  assertKAtMost(range, packed.rows, 'the number of rows');
  if (coreset) assertKAtMost(range, coreset.size, 'the size of the coreset');
  assertKAtMost(range, MAX_K, 'the limit');

  const request = {
    init: initial?.init,
    initRows: initial?.initRows,
    points: packed,
    minK: range.min,
    maxK: range.max,
    coreset: coreset && { ...coreset, k: range.max },
    ...pickOptions(options, archetypeParameters),
  };
  const nativeResult = await runOnDataset('archetypes', request, options);
  const fields = await unpackFields(nativeResult, range, packed, options);
  return attachDiagnostics(new ArchetypeModel(fields), nativeResult);
}

/** Starting archetypes for the native job: as points, or as rows of the data. */
async function packInit(init: object, data: PackedDataset, { dtype, signal }: PointOptions) {
  const isFlat = isList(init) && typeof init[0] === 'number';
  if (isFlat && data.columns > 1) {
    const initRows = await packIndices(init as Numbers, data.rows, 'init', signal);
    return { k: init.length, initRows };
  }
  const [points, options] =
    init instanceof ArchetypeModel ? [init.archetypes, { signal }] : [init, { dtype, signal }];
  try {
    const packed = await packForModel(points, data.columns, data.names, options);
    return { k: packed.rows, init: packed };
  } catch (error) {
    if (!(error instanceof ExemplarsError)) throw error;
    const message = error.message.replace(/^points/, 'init').replace('the model has', 'points has');
    throw new ExemplarsError(error.code, message);
  }
}
