"""pandas and numpy reading files. For CSV only the read is timed; otherwise `to_numpy` is too.

Run as a script, it writes a file as pandas does by default: files.py CONTENT FORMAT PATH.
"""

import sys

import numpy as np
import pandas as pd
import pyarrow


def answer(columns, rows):
    return {"rows": rows, "sum": sum(float(np.abs(part).sum(dtype=np.float64)) for part in columns)}


def frame_answer(frame):
    return answer((frame[name].to_numpy() for name in frame.select_dtypes("number")), len(frame))


def csv(bench, path, engine, drop=False):
    pyarrow.set_cpu_count(bench.threads)

    def read():
        frame = pd.read_csv(path, engine=engine)
        return frame.dropna() if drop else frame

    return frame_answer(bench.time(read))


def npy(bench, path):
    points = bench.time(lambda: np.load(path))
    return answer(np.array_split(points, 100), len(points))


def to_matrix(frame):
    if "embedding" in frame:
        return np.stack(frame["embedding"].to_numpy())
    return frame.select_dtypes("number").to_numpy()


def time_matrix(bench, read):
    pyarrow.set_cpu_count(bench.threads)
    points = bench.time(lambda: to_matrix(read()))
    return answer(np.array_split(points, 100), len(points))


def json_lines(bench, path):
    return time_matrix(bench, lambda: pd.read_json(path, lines=True))


def parquet(bench, path):
    return time_matrix(bench, lambda: pd.read_parquet(path))


def xlsx(bench, path):
    return time_matrix(bench, lambda: pd.read_excel(path))


def create_frame(content):
    random = np.random.default_rng(1)
    if content == "embeddings":
        vectors = random.standard_normal((100_000, 384), dtype=np.float32)
        texts = [f"sentence {row}" for row in range(len(vectors))]
        return pd.DataFrame({"text": texts, "embedding": list(vectors)})
    shape = {"table": (1_000_000, 16), "worksheet": (50_000, 10)}[content]
    return pd.DataFrame(random.standard_normal(shape)).add_prefix("x")


def write_file(content, file_format, path):
    frame = create_frame(content)
    with open(path, "wb") as file:
        if file_format == "xlsx":
            frame.to_excel(file, index=False, engine="openpyxl")
        else:
            frame.to_parquet(file, compression=file_format)


if __name__ == "__main__":
    write_file(*sys.argv[1:])
