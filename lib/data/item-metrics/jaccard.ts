import { types } from 'node:util';
import * as v from 'valibot';
import { createOptionError } from '../../errors.js';
import { isList } from '../../schema/option.js';
import * as field from '../model/fields.js';
import { omitUndefined, readFields } from '../model/json.js';
import { type BitSetParameters, packBitSets } from './bit-sets.js';
import { isNumericTable } from './cells.js';
import type { ItemMetricDefinition } from './definition.js';
import { isToken, MAX_SET_SIZE, packTokenSets, type TokenSet } from './token-sets.js';

export const jaccard: ItemMetricDefinition<TokenSet, Partial<BitSetParameters>> = {
  options: [],
  hasTriangleInequality: true,

  pack(input, options, model) {
    if (!model) {
      const hasBits = options.dtype || isNumericTable(input, options.columns);
      return hasBits ? packBitSets(input, options) : packTokenSets(input, options);
    }
    const { bitCount, columns } = model.metricParameters ?? {};
    if (bitCount)
      return packBitSets(input, options, { bitCount, columns, medoids: model.items as number[][] });
    if (options.dtype) throw createOptionError('dtype', 'does not apply to a model of tokens');
    return packTokenSets(input, { ...options, columns: options.columns ?? columns }, model.items);
  },

  readModel(model) {
    const { metricParameters } = readFields(model, {
      metricParameters: field.optional(
        field.object({
          bitCount: field.optional(field.integer(1, MAX_SET_SIZE)),
          columns: field.optional(field.distinct(field.list(field.string))),
        }),
      ),
    });
    const bitCount = metricParameters?.bitCount;
    const itemField: v.GenericSchema<unknown, TokenSet> = bitCount
      ? v.array(field.integer(0, bitCount - 1), 'a list')
      : v.custom<TokenSet>(isTokenSet, 'a Set or a list of tokens');
    const { items } = readFields(model, { items: field.list(itemField) });
    return { items, metricParameters: metricParameters && omitUndefined(metricParameters) };
  },

  isSingleItem(input, { metricParameters }) {
    if (!metricParameters?.bitCount)
      return types.isSet(input) || (isList(input) && isToken(input[0]));
    return typeof input === 'string' || (isList(input) && typeof input[0] === 'number');
  },
};

function isTokenSet(value: unknown): boolean {
  return (types.isSet(value) || Array.isArray(value)) && [...value].every(isToken);
}
