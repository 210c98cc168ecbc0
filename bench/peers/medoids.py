"""All-pairs medoids, in blocks small enough for the cache, on every thread."""

from concurrent.futures import ThreadPoolExecutor
from timeit import repeat

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances
from threadpoolctl import threadpool_limits

BLOCK = 1024


def mean_distances(bench, rows, tile):
    """Measures each pair of blocks once. `tile` releases the GIL, so threads share the blocks."""

    def sweep(first):
        sums = np.zeros(rows)
        left = slice(first, first + BLOCK)
        for other in range(first, rows, BLOCK):
            right = slice(other, other + BLOCK)
            distances = tile(left, right)
            ones = np.ones(BLOCK, distances.dtype)
            sums[left] += distances @ ones[: distances.shape[1]]
            if other > first:
                sums[right] += ones[: distances.shape[0]] @ distances
        return sums

    with threadpool_limits(1), ThreadPoolExecutor(bench.threads) as pool:
        return sum(pool.map(sweep, range(0, rows, BLOCK))) / rows


def blocked_numpy(bench, points):
    def search():
        centred = points - points.mean(axis=0, dtype=np.float64).astype(points.dtype)
        squares = np.einsum("ij,ij->i", centred, centred)

        def tile(left, right):
            distances = (-2 * centred[left]) @ centred[right].T
            distances += squares[left, None]
            distances += squares[right]
            return np.sqrt(np.maximum(distances, 0, out=distances), out=distances)

        return mean_distances(bench, len(points), tile)

    energies = bench.time(search)
    return {"index": energies.argmin(), "energy": energies.min()}


def fastest_product(bench, points, metric):
    """One triangle of the float32 Gram matrix, in the block size that is fastest on this input.

    numpy calls syrk for a block on the diagonal. One block uses BLAS's threads; several use a pool.
    """
    rows = len(points)
    ones = np.ones(rows, points.dtype)

    def search(block, map_blocks):
        vectors = points
        squares = np.einsum("ij,ij->i", points, points)
        if metric == "cosine":
            vectors = points / np.sqrt(squares)[:, None]
        halves = squares / 2

        def sum_blocks(first):
            sums = np.zeros(rows, points.dtype)
            left = slice(first, first + block)
            for other in range(first, rows, block):
                right = slice(other, other + block)
                tile = vectors[left] @ vectors[right].T
                if metric == "euclidean":
                    np.subtract(halves[left, None], tile, out=tile)
                    tile += halves[right]
                    np.sqrt(np.abs(tile, out=tile), out=tile)
                sums[left] += tile @ ones[right]
                if other > first:
                    sums[right] += ones[left] @ tile
            return sums

        sums = sum(map_blocks(sum_blocks, range(0, rows, block)))
        index = sums.argmax() if metric == "cosine" else sums.argmin()
        mean = float(sums[index]) / rows
        return {"index": index, "energy": 1 - mean if metric == "cosine" else mean * 2**0.5}

    with ThreadPoolExecutor(bench.threads) as pool:

        def run(block, measure):
            uses_pool = block < rows and bench.threads > 1
            with threadpool_limits(1 if uses_pool else bench.threads):
                return measure(lambda: search(block, pool.map if uses_pool else map))

        def measure_briefly(work):
            return min(repeat(work, number=1, repeat=max(2, 2000 // rows)))

        blocks = {min(block, rows) for block in (256, 512, 2048)}
        return run(min(blocks, key=lambda block: run(block, measure_briefly)), bench.time)


def nearest_to_mean(bench, points, metric):
    """The cosine medoid is the row that is most aligned with the sum of the unit vectors."""
    assert metric == "cosine"

    def search():
        scales = 1 / np.sqrt(np.einsum("ij,ij->i", points, points))
        sums = (points @ (scales @ points)) * scales
        index = sums.argmax()
        return {"index": index, "energy": 1 - float(sums[index]) / len(points)}

    return bench.time(search)


def blocked_scipy(bench, points, metric):
    if metric == "haversine":
        radians = np.radians(points[:, ::-1])

        def tile(left, right):
            return haversine_distances(radians[left], radians[right])

    else:
        name = {"manhattan": "cityblock"}.get(metric, metric)

        def tile(left, right):
            return cdist(points[left], points[right], name)

    energies = bench.time(lambda: mean_distances(bench, len(points), tile))
    unit = 6_371_008.8 if metric == "haversine" else 1
    return {"index": energies.argmin(), "energy": energies.min() * unit}


def read_once(bench, points):
    """The floor: each thread streams its share of the data through BLAS."""
    parts = np.array_split(points.ravel(), bench.threads)
    with threadpool_limits(1), ThreadPoolExecutor(bench.threads) as pool:
        bench.time(lambda: list(pool.map(lambda part: np.dot(part, part), parts)))
    return {}
