"""The exact top 10 among a million nodes, beside NumPy's product and argpartition."""

import io
from functools import partial

import numpy as np
import pandas as pd

from tests.benchmarks.link_support import Array, write_million_nodes
from tests.support.harness import Server, print_table, seconds, server

SOURCES = 1024
TOP = 10


def numpy_top(vectors: Array, sources: Array, batch: int) -> Array:
    """The best scores, unsorted. It has less to do than Graphkiln, which leaves out known links."""
    best = []
    for some in np.split(sources, len(sources) // batch):
        scores = vectors[some] @ vectors.T
        scores[np.arange(batch), some] = -np.inf
        best.append(np.take_along_axis(scores, np.argpartition(scores, -TOP)[:, -TOP:], 1))
    return np.concatenate(best)


def prepare(running: Server) -> Array:
    write_million_nodes(running.scratch / "edges.csv")
    running.run("train", "node2vec", "m", "--edges", running.scratch / "edges.csv", "--steps", 100)
    running.run("embed", "m", "--out", running.scratch / "vectors.npy")
    return np.asarray(np.load(running.scratch / "vectors.npy"))


def compare(running: Server, vectors: Array) -> None:
    sources = np.random.default_rng(0).choice(len(vectors), SOURCES, replace=False)
    ask = partial(running.run, "links", "m", "--top", TOP, "--ids", ",".join(map(str, sources)))
    found = pd.read_csv(io.StringIO(ask("--include-known"))).score.to_numpy().reshape(-1, TOP)
    expected = np.sort(numpy_top(vectors, sources[:64], 64))[:, ::-1]
    np.testing.assert_allclose(found[:64], expected, atol=1e-4)

    peer, batch = min((seconds(partial(numpy_top, vectors, sources, n)), n) for n in [32, 128, 512])
    ours = np.median([seconds(ask) for _ in range(3)])
    rows = [
        [name, f"{SOURCES / taken:,.0f}", f"{peer / taken:.1f}x", f"{flops / taken / 1e9:.0f}"]
        for flops in [2 * SOURCES * vectors.size]
        for name, taken in [(f"NumPy, batches of {batch}", peer), ("Graphkiln", ours)]
    ]
    print_table(["Top 10 of 1M", "Sources/s", "Speed-up", "GFLOP/s"], rows)


def run() -> None:
    with server() as running:
        compare(running, prepare(running))
