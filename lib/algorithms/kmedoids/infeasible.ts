import { describeValue, ExemplarsError, type Message } from '../../errors.js';
import type { NodeKey } from '../../schema/graph.js';
import type { Infeasibility } from '../../schema/location.js';

/** ERR_INFEASIBLE: the sites cannot serve every client, or no way to do so was found. */
export class InfeasibleError extends ExemplarsError {
  /** The index of the client that the message names, if any. */
  readonly client: number | undefined;
  /** False if the search gave up, so that a feasible solution may still exist. */
  readonly isProven: boolean;
  readonly #infeasibility: Infeasibility;
  readonly #advice: Message;

  /** @internal */
  constructor(
    infeasibility: Infeasibility,
    clientName: NodeKey = infeasibility.client,
    advice: Message = [],
  ) {
    super('ERR_INFEASIBLE', [
      describeInfeasibility(infeasibility, describeValue(clientName)),
      advice,
    ]);
    this.#advice = advice;
    this.client = infeasibility.client < 0 ? undefined : infeasibility.client;
    this.isProven = infeasibility.isProven;
    this.#infeasibility = infeasibility;
  }

  /** The same error, with this name in its message in place of the client's index. */
  withClientName(name: NodeKey): InfeasibleError {
    return new InfeasibleError(this.#infeasibility, name, this.#advice);
  }
}

/** For a table whose candidates the caller did not choose. */
export const COMPLETENESS_ADVICE: Message = [
  '. Nearly empty rows are not candidates unless you lower ',
  { option: 'minCompleteness' },
];

/** Returns the result of a native fit, unless that reports an infeasible problem. */
export function assertFeasible<Result extends object>(
  result: Result | Infeasibility,
  getClientName?: (client: number) => NodeKey,
  advice?: Message,
): Result {
  if (!('infeasibility' in result)) return result;
  throw new InfeasibleError(
    result,
    result.client < 0 ? undefined : getClientName?.(result.client),
    advice,
  );
}

/** Hides the tolerance that native code adds to a capacity. */
function formatAmount(amount: number): number {
  return Number.isInteger(amount) ? amount : Number(amount.toPrecision(11));
}

function describeInfeasibility(result: Infeasibility, clientName: string): Message {
  const { k, isProven } = result;
  const [demand, capacity] = [formatAmount(result.demand), formatAmount(result.capacity)];
  const sites = k === 1 ? '1 site' : `${k} sites`;
  const subject = isProven ? `no choice of ${sites} can` : `found no choice of ${sites} that can`;
  const capacities = { option: 'capacities' };
  const advice = ['; raise ', { option: 'k' }];
  switch (result.infeasibility) {
    case 'unreachable':
      return `client ${clientName} is unreachable from every candidate site`;
    case 'demand':
      return [
        capacities,
        `: client ${clientName} has a demand of ${demand}, but the largest candidate site that reaches it can take ${capacity}`,
      ];
    case 'total':
      return [
        capacities,
        `: the total demand is ${demand}, but ${sites} can take at most ${capacity}, a shortfall of ${formatAmount(demand - capacity)}`,
        advice,
      ];
    case 'unserved':
      return [
        `${subject} serve every client: the best one found leaves client ${clientName} unserved`,
        advice,
      ];
    case 'overload':
      return [
        capacities,
        `: ${subject} take every client whole: the best one found has a shortfall of ${demand}`,
        advice,
      ];
  }
}
