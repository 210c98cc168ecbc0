"""Edit distance, dynamic time warping and Jaccard distance, each from a matrix of all pairs."""

import heapq
from time import perf_counter

import numpy as np

BLOCK = 2048


def compute_edit_distances(queries, choices, threads, cutoff=None):
    """In the narrowest type. RapidFuzz uses symmetry where both lists are the same object."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    dtype = np.uint8 if cutoff or max(map(len, choices)) < 256 else np.uint16
    options = {"score_cutoff": cutoff, "dtype": dtype, "workers": threads}
    return cdist(queries, choices, scorer=Levenshtein.distance, **options)


def compute_dtw(series, threads):
    from dtaidistance import dtw

    return dtw.distance_matrix_fast(series, parallel=threads > 1)


def compute_jaccard_by_simsimd(rows, threads):
    import simsimd

    options = {"dtype": "bin8", "out_dtype": "float32", "threads": threads}
    return np.asarray(simsimd.cdist(rows, rows, "jaccard", **options))


def compute_jaccard_by_blas(rows, _threads):
    bits = np.unpackbits(rows, axis=1).astype(np.float32)
    sizes = bits.sum(axis=1)
    matrix = bits @ bits.T
    for size, row in zip(sizes, matrix):
        np.subtract(1, row / (size + sizes - row), out=row)
    return matrix


def find_medoid(bench, items, metric):
    def find():
        if metric == "dtw":
            sums = compute_dtw(items, bench.threads).sum(axis=1)
        else:
            sums = compute_edit_distances(items, items, bench.threads).sum(axis=1, dtype=np.uint32)
        return {"index": sums.argmin(), "energy": sums.min() / len(items)}

    return bench.time(find)


def cluster(bench, items, k, method, shape=None):
    import kmedoids

    compute_matrix = {
        "dtw": compute_dtw,
        "simsimd": compute_jaccard_by_simsimd,
        "blas": compute_jaccard_by_blas,
    }[method]
    rows = items.reshape(shape[0], -1) if shape else items

    def fit():
        start = perf_counter()
        matrix = compute_matrix(rows, bench.threads)
        matrix_seconds = perf_counter() - start
        # FasterPAM reads by column, so it is faster on the transpose.
        medoids = kmedoids.fasterpam(matrix.T, k, random_state=0, n_cpu=bench.threads).medoids
        loss = matrix[medoids].min(axis=0).sum(dtype=np.float64)
        return {"loss": loss, "matrix seconds": round(matrix_seconds, 2)}

    return bench.time(fit)


def remove_duplicates(bench, items, radius):
    """Times only cdist with a cutoff, a block of rows at a time. The greedy cover is the check."""
    neighbours = []

    def search():
        neighbours.clear()
        seconds = 0
        for first in range(0, len(items), BLOCK):
            start = perf_counter()
            block = compute_edit_distances(items[first : first + BLOCK], items, bench.threads, radius)
            seconds += perf_counter() - start
            neighbours.extend(np.flatnonzero(row <= radius) for row in block)
        return seconds

    seconds = bench.time(search)
    is_uncovered = np.ones(len(items), bool)
    heap = sorted((-len(near), index) for index, near in enumerate(neighbours))
    picks = []
    while heap:
        negated_gain, index = heapq.heappop(heap)
        if not is_uncovered[index]:
            continue
        gain = int(is_uncovered[neighbours[index]].sum())
        if gain < -negated_gain:
            heapq.heappush(heap, (-gain, index))
            continue
        picks.append(index)
        is_uncovered[neighbours[index]] = False
    checksum = np.dot(picks, np.arange(1, len(picks) + 1))
    return {"seconds": seconds, "exemplars": len(picks), "checksum": checksum}
