"""The p-median problem as a mixed-integer program, solved by the HiGHS that SciPy bundles."""

import kmedoids
import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array


def solve_truncated(matrix, k, caps, max_gap):
    """Elloumi's (2010) radius formulation, with each client's distances truncated at its cap.

    Variable z[j, r] is 1 if client j has no open site within its r-th distinct distance:
    z[j, r] + (the open sites at that distance) >= z[j, r - 1], with z[j, -1] = 1.
    """
    size = len(matrix)
    rows, columns, values, costs, limits = [], [], [], [np.zeros(size)], []
    row_count = 0
    for distances, cap in zip(matrix.T, caps):
        sites = np.flatnonzero(distances < cap)
        radii, ranks = np.unique(distances[sites], return_inverse=True)
        own = row_count + np.arange(len(radii))
        rows += [row_count + ranks, own, own[1:]]
        columns += [sites, size + own, size + own[:-1]]
        values += [np.ones(len(sites) + len(own)), -np.ones(len(own) - 1)]
        costs.append(np.diff(radii, append=cap))
        limits.append(own == row_count)
        row_count += len(radii)
    coverage = coo_array((np.concatenate(values), (np.concatenate(rows), np.concatenate(columns))))
    is_site = (np.arange(size + row_count) < size).astype(float)
    result = milp(
        np.concatenate(costs),
        integrality=is_site,
        bounds=Bounds(0, 1),
        constraints=[
            LinearConstraint(coverage, np.concatenate(limits).astype(float)),
            LinearConstraint(coo_array(is_site[None]), k, k),
        ],
        options={"mip_rel_gap": max_gap},
    )
    return np.flatnonzero(result.x[:size] > 0.5), result.mip_dual_bound


def highs(bench, matrix, k, maxGap):
    """Caps start at the second-nearest medoid of a FasterPAM solution, whose time is not counted."""
    start = kmedoids.fasterpam(matrix, k, random_state=0).medoids
    initial_caps = np.sort(matrix[start], axis=0)[1] + 1

    def solve():
        caps = initial_caps
        while True:
            sites, bound = solve_truncated(matrix, k, caps, maxGap)
            nearest = matrix[sites].min(axis=0)
            loss = nearest.sum()
            if loss - bound <= maxGap * loss or (nearest <= caps).all():
                return {"loss": loss, "gap, %": 100 * (1 - bound / loss)}
            caps = np.where(nearest >= caps, 1.5 * nearest, caps)

    return bench.time(solve)
