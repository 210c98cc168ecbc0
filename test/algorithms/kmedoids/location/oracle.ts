// Enumeration for small location problems. `costs[client][site]` is Infinity if unreachable.
import { expect } from 'vitest';
import { expectClose, range } from '../oracle.js';

const getWeight = ({ weights }, client) => weights?.[client] ?? 1;
const getDemand = (problem, client) =>
  problem.demands ? problem.demands[client] : getWeight(problem, client);
const getCapacity = ({ capacities = Infinity }, site) => capacities[site] ?? capacities;
/** A client with neither weight nor demand need not be served. */
const isRequired = (problem, client) =>
  getWeight(problem, client) > 0 || getDemand(problem, client) > 0;

/** The least loss below `limit` with exactly these sites, or else `limit`. */
export function computeAssignmentLoss(problem, sites, limit = Infinity) {
  const clients = range(problem.costs.length).filter((client) => isRequired(problem, client));
  const loads = sites.map(() => 0);
  let best = limit;
  const assignFrom = (position, loss) => {
    if (loss >= best) return;
    if (position === clients.length) {
      best = loss;
      return;
    }
    const client = clients[position];
    for (const [slot, site] of sites.entries()) {
      const [cost, load] = [problem.costs[client][site], loads[slot]];
      loads[slot] += getDemand(problem, client);
      if (cost < Infinity && loads[slot] <= getCapacity(problem, site) * (1 + 1e-12))
        assignFrom(position + 1, loss + getWeight(problem, client) * cost);
      loads[slot] = load;
    }
  };
  assignFrom(0, 0);
  return best;
}

/** Infinity if the problem is infeasible. */
export function computeOptimum(problem) {
  const { costs, k, fixed = [], candidates = range(costs[0].length) } = problem;
  const free = candidates.filter((site) => !fixed.includes(site));
  let best = Infinity;
  const chooseFrom = (sites, first) => {
    if (sites.length === k) best = computeAssignmentLoss(problem, sites, best);
    else for (let i = first; i < free.length; i++) chooseFrom([...sites, free[i]], i + 1);
  };
  chooseFrom(fixed, 0);
  return best;
}

/** Checks that the model obeys every constraint, and that its fields agree with its labels. */
export function expectFeasible(model, problem) {
  const { costs, k, fixed = [], candidates = range(costs[0].length), capacities } = problem;
  const { medoids, labels, distances } = model;
  expect([new Set(medoids).size, labels.length]).toEqual([k, costs.length]);
  expect(medoids).toEqual(expect.arrayContaining(fixed));
  expect([...candidates, ...fixed]).toEqual(expect.arrayContaining(medoids));
  const [loads, sizes] = [new Array(k).fill(0), new Array(k).fill(0)];
  let loss = 0;
  for (const [client, row] of costs.entries()) {
    const nearest = Math.min(...medoids.map((site) => row[site]));
    if (nearest === Infinity && !isRequired(problem, client)) {
      expect([labels[client], distances[client]]).toEqual([-1, Infinity]);
      continue;
    }
    const cost = row[medoids[labels[client]]];
    if (!(Math.abs(distances[client] - cost) <= 1e-9 * cost && cost < Infinity))
      expect.fail(`client ${client} has the distance ${distances[client]}; expected ${cost}`);
    if (capacities === undefined || !isRequired(problem, client)) expectClose(cost, nearest);
    loss += getWeight(problem, client) * cost;
    sizes[labels[client]] += getWeight(problem, client);
    loads[labels[client]] += getDemand(problem, client);
  }
  expectClose(model.loss, loss);
  for (const [label, site] of medoids.entries()) {
    expectClose(model.sizes[label], sizes[label]);
    if (capacities === undefined) continue;
    expectClose(model.loads[label], loads[label]);
    expect(model.capacities[label]).toBe(getCapacity(problem, site));
    expect(loads[label]).toBeLessThanOrEqual(getCapacity(problem, site) * (1 + 2e-12));
  }
}
