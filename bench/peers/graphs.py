"""Closeness in NetworKit and igraph. Building their graphs is not timed."""

import timeit

import numpy as np


def least_seconds(work):
    return min(timeit.repeat(work, number=1, repeat=5))


def networkit_top(bench, nodes, directed, tails, heads, settings):
    """TopCloseness, in the fastest setting of its two heuristics that finds the least energy."""
    import networkit as nk

    nk.setNumberOfThreads(bench.threads)
    ends = (tails.astype(np.uint64), heads.astype(np.uint64))

    def build():
        graph = nk.Graph(nodes, directed=directed)
        graph.addEdges(ends)
        return graph

    graph = build()

    def search(setting):
        return nk.centrality.TopCloseness(graph, 1, *setting).run().topkNodesList()[0]

    def energy(node):
        return np.mean(nk.distance.BFS(graph, node, storePaths=False).run().getDistances())

    def trial(setting):
        return energy(search(setting)), least_seconds(lambda: search(setting))

    best = min(settings, key=trial) if len(settings) > 1 else settings[0]
    node = bench.time(lambda: search(best))
    return {
        "energy": energy(node),
        "heuristics": ", ".join(str(on).lower() for on in best),
        "ms to build, not counted": round(1000 * least_seconds(build), 2),
    }


def igraph_closeness(bench, nodes, directed, tails, heads, lengths):
    import igraph

    graph = igraph.Graph(nodes, np.column_stack([tails, heads]), directed=directed)
    weights = np.maximum(lengths, 1e-12).tolist()  # igraph refuses lengths of 0.
    closeness = bench.time(lambda: graph.closeness(mode="out", weights=weights))
    return {"energy": (nodes - 1) / nodes / max(closeness)}
