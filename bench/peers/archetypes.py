"""Archetypal analysis in Python. Each peer runs with its defaults, to its own stop, except as noted."""

import contextlib
import os
import re
import sys
import tempfile

import numpy as np
from threadpoolctl import threadpool_info

# SPAMS bundles an old OpenBLAS, which falls back to SSE kernels on CPUs that it does not know.
os.environ["OPENBLAS_CORETYPE"] = threadpool_info()[0]["architecture"]
import spams as spams_library  # noqa: E402


def unit_ball(points):
    """The shift and scale that fit the rows in the unit ball. SPAMS's tolerances are absolute, and
    on longer rows its active-set solver cycles: up to 50 times slower, for the same problem."""
    centre = points.mean(axis=0, dtype=np.float64)
    return centre, np.linalg.norm(points - centre, axis=1).max()


def project(points, archetypes, threads):
    """The exact mixtures, from SPAMS's active-set solver."""
    columns = np.asfortranarray(points.T, dtype=np.float64)
    corners = np.asfortranarray(archetypes.T, dtype=np.float64)
    return spams_library.decompSimplex(columns, corners, computeXtX=True, numThreads=threads).T


def rss(points, mixtures, archetypes):
    return float(np.square(points - mixtures @ archetypes).sum())


def score(bench, points, archetypes, trace):
    """The RSS of a peer's archetypes under exact mixtures, which is at most what it reports, and the
    share of its iterations after which it was within 1% of its last RSS."""
    archetypes = np.asarray(archetypes, dtype=np.float64)
    centre, scale = unit_ball(points)
    mixtures = project((points - centre) / scale, (archetypes - centre) / scale, bench.threads)
    close = np.asarray(trace) <= 1.01 * trace[-1]
    return {"rss": rss(points, mixtures, archetypes), "within 1% at": (close.argmax() + 1) / len(close)}


def logged(work, pattern):
    """Runs `work`, and also returns the numbers that `pattern` finds in what it prints."""
    with tempfile.TemporaryFile("w+") as log, contextlib.ExitStack() as stack:
        saved = os.dup(1)
        stack.callback(os.close, saved)
        stack.callback(os.dup2, saved, 1)
        os.dup2(log.fileno(), 1)
        result = work()
        sys.stdout.flush()
        log.seek(0)
        return result, [float(number) for number in re.findall(pattern, log.read())]


def spams(bench, points, k, **options):
    centre, radius = unit_ball(points)
    columns = np.asfortranarray(((points - centre) / radius).T)

    def fit():
        return spams_library.archetypalAnalysis(columns, p=k, numThreads=bench.threads, **options)

    corners, trace = bench.time(lambda: logged(fit, r"RSS \w+ = (\S+)"))
    return score(bench, points, centre + radius * corners.T, trace)


def spams_robust(bench, points, corners, k, **_):
    centre, radius = unit_ball(points)
    columns = np.asfortranarray(((points - centre) / radius).T)

    def fit():
        return spams_library.archetypalAnalysis(columns, p=k, robust=True, numThreads=bench.threads)

    fitted = centre + radius * bench.time(lambda: logged(fit, r"RSS \w+ = (\S+)"))[0].T
    return {"error": np.linalg.norm(corners[:, None] - fitted, axis=2).min(axis=1).max()}


def archetypoids(bench, points, k):
    from archetypes import ADA

    model = bench.time(lambda: ADA(k, random_state=0).fit(points))
    return {"rss": score(bench, points, model.archetypes_, model.loss_)["rss"]}


def archetypes(bench, points, k):
    from archetypes import AA

    # Its default method holds an n x n matrix. Its tolerance is absolute, so it never stops early.
    options = {"method": "nnls", "init": "aa_plus_plus", "init_params": {"params": {}}, "max_iter": 50}
    model = bench.time(lambda: AA(k, random_state=0, **options).fit(points))
    return score(bench, points, model.archetypes_, model.loss_)


def partipy(bench, points, k):
    from partipy import AA

    AA(2, max_iter=2).fit(points[:100].copy())  # Compiles its kernels, which is not timed.
    model = bench.time(lambda: AA(k).fit(points.copy()))
    return score(bench, points, model.Z, model.RSS_trace)


def pcha(bench, points, k):
    from py_pcha import PCHA

    np.mat = np.asmatrix  # It predates numpy 2.
    np.random.seed(0)
    columns = np.ascontiguousarray(points.T)
    fitted, trace = bench.time(
        lambda: logged(lambda: PCHA(columns, k, verbose=True), r"(?m)^ *\d+ \|[^|]+\| *(\S+)")
    )
    return score(bench, points, fitted[0].T, trace)


def spams_transform(bench, points, corners, **_):
    centre, radius = unit_ball(points)
    scaled = (points - centre) / radius, (corners - centre) / radius
    mixtures = bench.time(lambda: project(*scaled, bench.threads))
    return {"rss": rss(points, mixtures, corners)}


def archetypes_transform(bench, points, corners, **_):
    from archetypes import AA

    model = AA(len(corners), method="nnls", max_iter=1).fit(points[:1000])
    model.archetypes_ = corners
    return {"rss": rss(points, bench.time(lambda: model.transform(points)), corners)}


def partipy_transform(bench, points, corners, **_):
    from partipy import AA

    model = AA(len(corners), max_iter=1).fit(points.copy())
    model.Z, single = corners.astype(np.float32), points.astype(np.float32)
    return {"rss": rss(points, bench.time(lambda: model.transform(single)), corners)}


def read_twice(bench, points):
    """The floor for a coreset: two passes at the speed of memory, on the same threads."""
    flat = points.reshape(-1, 4000)
    ones = np.ones(4000, points.dtype)
    bench.time(lambda: (flat @ ones, flat @ ones))
    return {}
