"""Gower's distance by PyPI's gower, which runs on one thread."""

import gower
import kmedoids
import numpy as np


def build_matrix(rows, categorical):
    """Categories are passed as codes in a float array, which is the package's fastest input."""
    return gower.gower_matrix(rows, cat_features=np.array(categorical))


def run_fasterpam(bench, rows, categorical, k):
    def fit():
        matrix = build_matrix(rows, categorical)
        return kmedoids.fasterpam(matrix.T, k, random_state=0, n_cpu=bench.threads)

    return {"loss": bench.time(fit).loss}


def find_medoid(bench, rows, categorical):
    energies = bench.time(lambda: build_matrix(rows, categorical).mean(axis=1, dtype=np.float64))
    return {"index": energies.argmin(), "energy": energies.min()}
