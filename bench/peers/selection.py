"""Diverse selection under the cosine distance."""

import numpy as np

BLOCK = 1024


def describe_picks(points, indices):
    """The mean distance from a row to its nearest pick, and a checksum of the picks in order."""
    unit = points / np.linalg.norm(points.astype(np.float64), axis=1, keepdims=True)
    loss = 1 - (unit @ unit[indices].T).max(axis=1).mean()
    return {"loss": loss, "checksum": np.dot(indices, np.arange(1, len(indices) + 1))}


def run_pyversity(bench, points, scores, k, strategy, diversity, **_):
    from pyversity import diversify

    result = bench.time(lambda: diversify(points, scores, k, strategy, diversity))
    return describe_picks(points, result.indices)


def run_apricot(bench, points, k, **_):
    """On 1 + cosine, for which facility location is greedy on the k-medoids loss."""
    from apricot import FacilityLocationSelection

    def select():
        unit = points / np.linalg.norm(points, axis=1, keepdims=True)
        similarities = (1 + unit @ unit.T).astype(np.float64)
        return FacilityLocationSelection(k, metric="precomputed").fit(similarities).ranking

    return describe_picks(points, bench.time(select))


def run_numpy_greedy(bench, points, k, **_):
    """Greedy on the k-medoids loss, which updates the gains from the rows that a pick improves."""

    def select():
        unit = points / np.linalg.norm(points, axis=1, keepdims=True)
        similarities = unit @ unit.T
        picks = [similarities.sum(axis=0).argmax()]
        best = similarities[picks[0]].copy()
        totals = np.maximum(similarities, best[:, None]).sum(axis=0, dtype=np.float64)
        while len(picks) < k:
            picks.append((totals - best.sum(dtype=np.float64)).argmax())
            improved = np.flatnonzero(similarities[picks[-1]] > best)
            rows = similarities[improved]
            totals -= np.maximum(rows, best[improved, None]).sum(axis=0, dtype=np.float64)
            best[improved] = similarities[picks[-1], improved]
            totals += np.maximum(rows, best[improved, None]).sum(axis=0, dtype=np.float64)
        return picks

    return describe_picks(points, bench.time(select))


def search_threshold(bench, points, radius):
    """Keeps each row that is not within the radius of an earlier kept row, a block at a time."""

    def select():
        unit = points / np.linalg.norm(points, axis=1, keepdims=True)
        kept, count = np.empty_like(unit), 0
        for first in range(0, len(unit), BLOCK):
            block = unit[first : first + BLOCK]
            if count:
                block = block[(block @ kept[:count].T).max(axis=1) < 1 - radius]
            is_near = np.triu(block @ block.T >= 1 - radius, 1)
            is_kept = np.ones(len(block), bool)
            for row in np.flatnonzero(is_near.any(axis=1)):
                if is_kept[row]:
                    is_kept &= ~is_near[row]
            block = block[is_kept]
            kept[count : count + len(block)] = block
            count += len(block)
        return count

    return {"exemplars": bench.time(select)}
