"""The capacitated p-median problem as a mixed-integer program, for the HiGHS that SciPy ships."""

import warnings

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp


def build_constraints(client_count, site_count, demands, capacity, k):
    """The strong formulation: x[client, site] by rows, and then y[site], with x <= y for each pair."""
    clients, sites = sparse.eye(client_count), sparse.eye(site_count)
    assigned = sparse.kron(clients, np.ones((1, site_count)))
    loads = sparse.kron(np.reshape(demands, (1, -1)), sites)
    pair_sites = sparse.kron(np.ones((client_count, 1)), sites)
    is_site = np.repeat([0, 1], [client_count * site_count, site_count])
    return [
        LinearConstraint(sparse.hstack([assigned, sparse.csr_array((client_count, site_count))]), 1, 1),
        LinearConstraint(sparse.hstack([loads, -capacity * sites]), ub=0),
        LinearConstraint(sparse.hstack([sparse.eye(client_count * site_count), -pair_sites]), ub=0),
        LinearConstraint(is_site, k, k),
    ]


def run_highs(bench, costs, demands, capacity, k, bestKnownLoss, stops_at_best_known):
    constraints = build_constraints(*costs.shape, demands, capacity, k)
    objective = np.concatenate([costs.ravel(), np.zeros(costs.shape[1])])
    options = {"mip_rel_gap": 0, "threads": bench.threads}
    if stops_at_best_known:
        options["objective_target"] = bestKnownLoss + 0.5
    # SciPy warns about the options that it passes to HiGHS unchecked.
    warnings.filterwarnings("ignore", "Unrecognized options")

    def solve():
        return milp(
            objective, constraints=constraints, integrality=1, bounds=Bounds(0, 1), options=dict(options)
        )

    result = bench.time(solve)
    # SciPy drops the solution of a run that ends at its target.
    has_reached_target = result.fun is None and "target" in result.message.lower()
    return {"loss": bestKnownLoss if has_reached_target else round(result.fun)}
