"""The best that numpy, SciPy, FasterPAM and SPAMS offer for each call, at the sizes they can take."""

import os
from time import perf_counter

import kmedoids
import numpy as np
import spams
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics.pairwise import haversine_distances

BUDGET_SECONDS = 0.15
MOST_QUADRATIC_ROWS = 1000
MOST_LOOPED_ROWS = 100_000


def quick_time(work):
    samples, start = [], perf_counter()
    while perf_counter() - start < BUDGET_SECONDS:
        before = perf_counter()
        work()
        samples.append(perf_counter() - before)
    return sorted(samples)[(len(samples) - 1) // 2]


def squares(rows):
    return np.einsum("ij,ij->i", rows, rows)


def euclidean_matrix(points):
    if len(points) <= 100:
        return cdist(points, points)
    centred = points - points.mean(axis=0)
    matrix = (-2 * centred) @ centred.T
    matrix += squares(centred)
    matrix += squares(centred)[:, None]
    return np.sqrt(np.maximum(matrix, 0, out=matrix), out=matrix)


def cosine_medoid(points):
    inverse = squares(points) ** -0.5
    return (points @ (inverse @ points) * inverse).argmax()


def squares_about_mean(points):
    mean = np.ones(len(points), points.dtype) @ points / len(points)
    return squares(points) - 2 * (points @ mean) + mean @ mean


def coreset(points, size):
    masses = np.maximum(squares_about_mean(points), 0).cumsum(dtype=np.float64)
    return points[masses.searchsorted(np.random.default_rng(0).random(size) * masses[-1])]


def weiszfeld(points):
    rows = points.astype(np.float64)
    lengths, point = squares(rows), rows.mean(axis=0)
    for _ in range(1000):
        pulls = np.maximum(lengths - 2 * (rows @ point) + point @ point, 1e-30) ** -0.5
        point, before = pulls @ rows / pulls.sum(), point
        if np.linalg.norm(point - before) * pulls.mean() < 1e-9:
            break
    return point


def group_medoids(points, group_rows):
    groups = points.reshape(-1, group_rows, points.shape[1])
    lengths = np.einsum("gij,gij->gi", groups, groups)
    squared = lengths[:, :, None] + lengths[:, None] - 2 * groups @ groups.transpose(0, 2, 1)
    return np.sqrt(np.maximum(squared, 0)).sum(axis=2).argmin(axis=1)


def all_calls(bench, points, k, coreset_size, group_rows):
    calls = {
        "medoid, sqeuclidean": lambda: squares_about_mean(points).argmin(),
        "medoid, cosine": lambda: cosine_medoid(points),
        "coreset": lambda: coreset(points, coreset_size),
    }
    if len(points) <= MOST_LOOPED_ROWS:
        calls["geometricMedian"] = lambda: weiszfeld(points)
        calls["groupMedoids"] = lambda: group_medoids(points, group_rows)
    if len(points) <= MOST_QUADRATIC_ROWS:
        calls["medoid"] = lambda: euclidean_matrix(points).sum(axis=1).argmin()
        for ours, theirs in {"manhattan": "cityblock", "chebyshev": "chebyshev", "hamming": "hamming"}.items():
            calls[f"medoid, {ours}"] = lambda name=theirs: squareform(pdist(points, name)).sum(axis=1).argmin()
        if points.shape[1] == 2:
            calls["medoid, haversine"] = lambda: haversine_distances(np.radians(points[:, ::-1])).sum(axis=1).argmin()
        calls["kMedoids"] = lambda: kmedoids.fasterpam(euclidean_matrix(points).T, k, random_state=0, n_cpu=1)
        columns = np.asfortranarray(points.T, dtype=np.float64)
        calls["archetypes"] = lambda: spams.archetypalAnalysis(columns, p=k, computeXtX=True, numThreads=bench.threads)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # SPAMS prints every iteration.
    return {name: quick_time(work) for name, work in calls.items()}
