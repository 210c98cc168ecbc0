// Validates and packs the options `fixed`, `capacities` and `demands`.

import { forEachItemYielding } from '../../async/yield.js';
import { allocateArray } from '../../data/arrays.js';
import type { Nodes } from '../../data/graph/nodes.js';
import { packNodeValues } from '../../data/graph/request.js';
import { packRowValues } from '../../data/records.js';
import {
  createInvalidNumberError,
  createInvalidValueError,
  createOptionError,
  describeValue,
  type Message,
} from '../../errors.js';
import type { NodeWeights } from '../../schema/graph.js';
import type { KMedoidsFit } from '../../schema/kmedoids.js';
import type { PackedConstraints } from '../../schema/location.js';
import { isList } from '../../schema/option.js';
import type { Numbers } from '../../schema/validators.js';

/** As for weights, which keeps sums finite. */
const MAX_DEMAND = 1e90;

interface CapacityOptions {
  capacities?: number | NodeWeights | string;
  demands?: NodeWeights | string;
  signal?: AbortSignal;
}

/** Sites or clients: how an option gives a number for each, and what a message calls one. */
export interface ValueTarget {
  pack(option: string, values: NodeWeights | string, omittedValue: number): Promise<Float64Array>;
  describe(index: number): string;
}

export function createRowTarget(input: unknown, rows: number, signal?: AbortSignal): ValueTarget {
  const pack = (option: string, values: NodeWeights | string): Promise<Float64Array> => {
    if (typeof values === 'string' || isList(values))
      return packRowValues(option, values as Numbers | string, input, rows, signal);
    const expected = "a number, an array of numbers, or a field's name";
    throw createInvalidValueError('ERR_INVALID_OPTION', { option }, values, expected);
  };
  return { pack, describe: (row) => `row ${row}` };
}

export function createKeyedTarget(nodes: Nodes, signal?: AbortSignal): ValueTarget {
  const pack = (option: string, values: NodeWeights | string, omittedValue: number) => {
    if (typeof values !== 'string')
      return packNodeValues(nodes, values, { option, omittedValue, signal });
    const expected = `one number for each ${nodes.noun ?? 'node'}, not a field's name`;
    throw createInvalidValueError('ERR_INVALID_OPTION', { option }, values, expected);
  };
  const describe = (index: number) =>
    `${nodes.noun ?? 'node'} ${describeValue(nodes.keyAt(index))}`;
  return { pack, describe };
}

/** Returns copies, so that the caller cannot change what was validated. */
export async function packCapacities(
  { capacities, demands, signal }: CapacityOptions,
  { candidates, method }: KMedoidsFit,
  sites: ValueTarget,
  clients: ValueTarget = sites,
): Promise<PackedConstraints> {
  if (capacities === undefined) return {};
  if (method === 'trikmeds')
    throw createOptionError('capacities', 'does not apply with ', {
      option: 'method',
      value: method,
    });
  const packed: PackedConstraints = {};
  if (typeof capacities === 'number') {
    packed.capacities = Float64Array.of(validateCapacity(capacities, { option: 'capacities' }));
  } else {
    const values = await sites.pack('capacities', capacities, Number.NaN);
    const copy = allocateArray(Float64Array, values.length, 'capacities');
    const copyCapacity = (position: number): void => {
      const site = candidates ? candidates[position] : position;
      const capacity = values[site];
      if (!(capacity >= 0)) {
        const isOmitted =
          Number.isNaN(capacity) && !isList(capacities) && typeof capacities !== 'string';
        const location = [{ option: 'capacities' }, `: ${sites.describe(site)}`];
        validateCapacity(isOmitted ? undefined : capacity, location);
      }
      copy[site] = capacity;
    };
    await forEachItemYielding((candidates ?? values).length, 1, copyCapacity, signal);
    packed.capacities = copy;
  }
  if (demands) packed.demands = await packDemands(demands, clients, signal);
  return packed;
}

function validateCapacity(capacity: number | undefined, location: Message): number {
  if (capacity !== undefined && capacity >= 0) return capacity;
  throw createInvalidNumberError(location, capacity, 'a capacity of at least 0, or Infinity');
}

async function packDemands(
  demands: NodeWeights | string,
  clients: ValueTarget,
  signal?: AbortSignal,
): Promise<Float64Array> {
  const values = await clients.pack('demands', demands, 0);
  const copy = allocateArray(Float64Array, values.length, 'demands');
  const copyDemand = (client: number): void => {
    copy[client] = values[client];
    if (copy[client] >= 0 && copy[client] <= MAX_DEMAND) return;
    const location = [{ option: 'demands' }, `: ${clients.describe(client)}`];
    throw createInvalidNumberError(location, copy[client], `a number from 0 to ${MAX_DEMAND}`);
  };
  await forEachItemYielding(copy.length, 1, copyDemand, signal);
  return copy;
}
