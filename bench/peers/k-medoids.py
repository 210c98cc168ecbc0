"""Python's k-medoids packages. Each loss is recomputed from the medoids, outside the timing."""

from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import numpy as np
from scipy.spatial.distance import cdist

# Rows of the matrix that one thread finishes at a time, so that they stay in cache.
BLOCK = 32
# From this many columns on, a matrix product is faster than direct differences.
WIDE = 8


def loss_of(points, medoids, metric):
    medoid_rows = points[np.asarray(medoids, dtype=np.int64)]
    blocks = np.array_split(points, len(points) // 10_000 + 1)
    return sum(cdist(block, medoid_rows, metric).min(axis=1).sum() for block in blocks)


def distance_matrix(points, metric, threads):
    """All distances in float32, on every thread: several times as fast as pairwise_distances."""
    size, columns = points.shape
    if metric == "cosine":
        rows = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
    else:
        rows = (points - points.mean(axis=0)).astype(np.float32)
    squares = (rows * rows).sum(axis=1)
    is_wide = columns >= WIDE or metric == "cosine"
    # The copy keeps numpy from its symmetric product, whose mirroring costs more than it saves.
    axes = rows.T.copy()
    matrix = rows @ axes if is_wide else np.empty((size, size), np.float32)

    def finish(first):
        part = slice(first, first + BLOCK)
        block = matrix[part]
        if not is_wide:
            np.square(np.subtract(axes[0], axes[0][part, None], out=block), out=block)
            for axis in axes[1:]:
                gaps = axis - axis[part, None]
                block += np.square(gaps, out=gaps)
            np.sqrt(block, out=block)
        elif metric == "cosine":
            np.maximum(np.subtract(1, block, out=block), 0, out=block)
        else:
            block *= -2
            block += squares
            block += squares[part, None]
            np.sqrt(np.maximum(block, 0, out=block), out=block)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(finish, range(0, size, BLOCK)))
    np.fill_diagonal(matrix, 0)
    return matrix


def fasterpam(bench, points, k, metric, seeds):
    """The time is that of the matrix, built once, and of the mean search."""
    import kmedoids

    def work():
        start = perf_counter()
        matrix = distance_matrix(points, metric, bench.threads)
        built = perf_counter()
        # It reads by column, so the transpose of a symmetric matrix is about five times as fast.
        fits = [
            kmedoids.fasterpam(matrix.T, k, random_state=seed, n_cpu=bench.threads)
            for seed in range(seeds)
        ]
        return fits, built - start + (perf_counter() - built) / seeds

    fits, seconds = bench.time(work)
    losses = [loss_of(points, fit.medoids, metric) for fit in fits]
    return {"seconds": seconds, "loss": np.mean(losses)}


def median_seconds(work):
    samples, start = [], perf_counter()
    while perf_counter() - start < 0.2 or len(samples) < 3:
        before = perf_counter()
        result = work()
        samples.append(perf_counter() - before)
    return result, np.median(samples)


def fasterpam_request(bench, points, k, metric, seeds):
    """For wide rows. The matrix and the search each take the fastest of their set-ups."""
    import kmedoids

    def build(is_symmetric):
        squares = np.einsum("ij,ij->i", points, points)
        rows = points * (squares**-0.5)[:, None] if metric == "cosine" else points
        matrix = rows @ (rows.T if is_symmetric else rows.T.copy())
        if metric == "cosine":
            np.subtract(1, matrix, out=matrix)
        else:
            matrix *= -2
            matrix += squares
            matrix += squares[:, None]
            np.sqrt(np.abs(matrix, out=matrix), out=matrix)
        np.fill_diagonal(matrix, 0)
        return matrix

    builds = [lambda: build(True), lambda: build(False), lambda: distance_matrix(points, metric, bench.threads)]
    matrix, build_seconds = min(map(median_seconds, builds), key=lambda pair: pair[1])

    def search(n_cpu):
        start = perf_counter()
        fits = [kmedoids.fasterpam(matrix.T, k, random_state=seed, n_cpu=n_cpu) for seed in range(seeds)]
        return fits, (perf_counter() - start) / seeds

    fits, search_seconds = min(map(search, [1, bench.threads]), key=lambda pair: pair[1])
    losses = [loss_of(points, fit.medoids, metric) for fit in fits]
    return {"seconds": build_seconds + search_seconds, "loss": np.mean(losses)}


def fasterpam_plain(bench, points, k, metric):
    """One seed, on scikit-learn's matrix as it comes."""
    import kmedoids
    from sklearn.metrics import pairwise_distances

    def work():
        matrix = pairwise_distances(points, metric=metric)
        return kmedoids.fasterpam(matrix, k, random_state=0, n_cpu=bench.threads)

    return {"loss": loss_of(points, bench.time(work).medoids, metric)}


def onebatchpam(bench, points, k, metric):
    from onebatch import OneBatchPAM

    rows = points.astype(np.float32)
    model = OneBatchPAM(n_medoids=k, distance=metric, random_state=0)
    bench.time(lambda: model.fit(rows))
    return {"loss": loss_of(points, model.medoid_indices_, metric)}


def banditpam(bench, points, k, metric):
    import banditpam as package

    package.set_num_threads(bench.threads)
    rows = points.astype(np.float32)
    model = package.KMedoids(n_medoids=k, algorithm="BanditPAM")
    bench.time(lambda: model.fit(rows, {"euclidean": "L2", "cosine": "cos"}[metric]))
    return {"loss": loss_of(points, model.medoids, metric)}


def faiss_snapped(bench, points, k, metric, iterations):
    """k-means, with each centroid replaced by its nearest row, and then the labels of all rows."""
    import faiss

    rows = np.ascontiguousarray(points, dtype=np.float32)

    def work():
        model = faiss.Kmeans(rows.shape[1], k, niter=iterations, seed=0)
        model.train(rows)
        medoids = faiss.knn(model.centroids, rows, 1)[1][:, 0]
        faiss.knn(rows, rows[medoids], 1)
        return medoids

    return {"loss": loss_of(points, bench.time(work), metric)}
