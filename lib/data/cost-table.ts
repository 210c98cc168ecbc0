import {
  createInvalidNumberError,
  createInvalidValueError,
  describeValue,
  ExemplarsError,
} from '../errors.js';
import type { NodeKey } from '../schema/graph.js';
import { type CostTableOptions, fromPairsSchema, type PackedPairs } from '../schema/location.js';
import { isList, isObject, validateOptions } from '../schema/option.js';
import { allocateArray, assertNonEmpty } from './arrays.js';
import { isKey } from './graph/edges.js';
import { createMappedNodes, type Nodes } from './graph/nodes.js';

export type CostPair = readonly [site: NodeKey, client: NodeKey, cost: number];

/** Pairs as columns, usually typed arrays. */
export interface CostColumns {
  site: ArrayLike<NodeKey>;
  client: ArrayLike<NodeKey>;
  cost: ArrayLike<number>;
}

interface CostTableContents {
  sites: Nodes;
  clients: Nodes;
  pairs: PackedPairs;
}

/** As for the values of points. */
const MAX_COST = 1e200;
/** The most entries of a Map. */
const MAX_KEY_COUNT = 2 ** 24;

export const EXPECTED_COST = `a cost from 0 to ${MAX_COST}, or Infinity for an unreachable pair`;

export function isCost(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && (value <= MAX_COST || value === Infinity);
}

/** Internal access to `#contents`. */
export let getCostTableContents: (table: CostTable) => CostTableContents;

/**
 * The costs between sites and clients in long form, for `kMedoids`. A pair that it does not list is
 * unreachable. It is immutable and safe for concurrent calls.
 */
export class CostTable {
  /** Every site's key, by index. */
  readonly sites: readonly NodeKey[];
  /** Every client's key, by index. A site and a client with the same key are unrelated. */
  readonly clients: readonly NodeKey[];
  readonly #contents: CostTableContents;

  static {
    getCostTableContents = (table) => table.#contents;
  }

  private constructor(sites: KeyIndex, clients: KeyIndex, pairs: PackedPairs) {
    if (!(sites instanceof KeyIndex))
      throw new ExemplarsError('ERR_INVALID_INPUT', 'create a CostTable with CostTable.fromPairs');
    this.sites = Object.freeze(sites.keys);
    this.clients = Object.freeze(clients.keys);
    this.#contents = { sites: sites.toNodes(), clients: clients.toNodes(), pairs };
  }

  /**
   * From `[site, client, cost]` tuples or `{ site, client, cost }` arrays. Keys are indexed in order
   * of first appearance. A repeated pair keeps its lowest cost.
   */
  static fromPairs(
    pairs: Iterable<CostPair | readonly NodeKey[]> | CostColumns,
    rawOptions?: CostTableOptions,
  ): CostTable {
    const options = validateOptions(rawOptions, fromPairsSchema);
    const { count, getCell } = createPairReader(pairs);
    assertNonEmpty('pairs', count, 'pair');
    const sites = new KeyIndex('site', options.sites);
    const clients = new KeyIndex('client', options.clients);
    const packed = {
      sites: allocateArray(Int32Array, count, 'pairs'),
      clients: allocateArray(Int32Array, count, 'pairs'),
      costs: allocateArray(Float64Array, count, 'pairs'),
    };
    for (let pair = 0; pair < count; pair++) {
      const [site, client, cost] = [getCell(pair, 0), getCell(pair, 1), getCell(pair, 2)];
      packed.sites[pair] = sites.add(site, 'pairs', pair);
      packed.clients[pair] = clients.add(client, 'pairs', pair);
      if (!isCost(cost)) {
        const keys = `from ${describeValue(site)} to ${describeValue(client)}`;
        throw createInvalidNumberError(`pairs: entry ${pair}, ${keys},`, cost, EXPECTED_COST);
      }
      packed.costs[pair] = cost;
    }
    const counts = { siteCount: sites.keys.length, clientCount: clients.keys.length };
    return new CostTable(sites, clients, { ...packed, ...counts });
  }
}

/** Numbers keys in order of first appearance. */
class KeyIndex {
  readonly keys: NodeKey[] = [];
  readonly #indices = new Map<unknown, number>();

  constructor(
    private readonly noun: string,
    firstKeys: ArrayLike<unknown> = [],
  ) {
    for (let entry = 0; entry < firstKeys.length; entry++)
      this.add(firstKeys[entry], `${noun}s`, entry);
  }

  add(key: unknown, listName: string, entry: number): number {
    const index = this.#indices.get(key);
    if (index !== undefined) return index;
    if (!isKey(key)) {
      const location = `${listName}: the ${this.noun} of entry ${entry}`;
      throw createInvalidValueError(
        'ERR_INVALID_INPUT',
        location,
        key,
        'a string or a finite number',
      );
    }
    if (this.keys.length === MAX_KEY_COUNT) {
      const message = `${listName}: more than the limit of ${MAX_KEY_COUNT} ${this.noun}s`;
      throw new ExemplarsError('ERR_TOO_LARGE', message);
    }
    this.#indices.set(key, this.keys.length);
    return this.keys.push(key) - 1;
  }

  toNodes(): Nodes {
    return { ...createMappedNodes(this.keys, this.#indices), noun: this.noun };
  }
}

interface PairReader {
  count: number;
  /** Position 0 is the site, 1 the client and 2 the cost. */
  getCell(pair: number, position: number): unknown;
}

function createPairReader(pairs: unknown): PairReader {
  if (isObject(pairs) && Symbol.iterator in pairs) {
    const tuples = Array.isArray(pairs) ? pairs : [...(pairs as Iterable<unknown>)];
    const getCell = (pair: number, position: number): unknown => {
      const tuple = tuples[pair];
      if (isList(tuple) && tuple.length === 3) return tuple[position];
      throw createInvalidValueError(
        'ERR_SHAPE',
        `pairs: entry ${pair}`,
        tuple,
        '[site, client, cost]',
      );
    };
    return { count: tuples.length, getCell };
  }
  const { site, client, cost } = Object(pairs);
  const columns: unknown[] = [site, client, cost];
  if (!columns.every(isList)) {
    const expected = 'an array of [site, client, cost], or { site, client, cost } arrays';
    throw createInvalidValueError('ERR_INVALID_INPUT', 'pairs', pairs, expected);
  }
  if (client.length !== site.length || cost.length !== site.length) {
    const lengths = `${site.length} sites, ${client.length} clients and ${cost.length} costs`;
    throw new ExemplarsError('ERR_SHAPE', `pairs has ${lengths}; expected equal numbers`);
  }
  return { count: site.length, getCell: (pair, position) => columns[position][pair] };
}
