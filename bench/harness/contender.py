"""The process of one Python contender. contest.ts describes what it says and is told."""

import json
import os
import runpy
import sys
from time import perf_counter

import numpy as np


def say(message):
    os.write(3, (json.dumps(message, default=np.generic.item, allow_nan=False) + "\n").encode())


def revive(value):
    """Typed arrays become flat numpy arrays, and points become n x d arrays."""
    if "typedArray" in value:
        dtype = value["typedArray"].removeprefix("Big").removesuffix("Array").lower()
        return np.fromfile(value["file"], dtype)
    if value.keys() >= {"data", "shape"}:
        return value["data"].reshape(value["shape"])
    return value


class Bench:
    def __init__(self, threads, earlier):
        self.threads = threads
        self.earlier = earlier

    def time(self, work):
        """Times `work`, calling it as often as a steady figure needs; returns its last result."""
        result = None
        say({})
        while calls := int(input()):
            result = None
            start = perf_counter()
            for _ in range(calls):
                result = work()
            say({"seconds": perf_counter() - start})
        return result


job = json.loads(sys.argv[1])
with open(job["input"], encoding="utf-8") as file:
    arguments = json.load(file, object_hook=revive) | job["options"]
# Run by path, not imported, so that a file may have the name of the package that it drives.
contender = runpy.run_path(job["file"])[job["name"]]
say({"answer": contender(Bench(job["threads"], job["earlier"]), **arguments)})
