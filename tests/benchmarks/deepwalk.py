"""DeepWalk on BlogCatalog beside gensim, with the same settings and on every core."""

import os
import time
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from scipy.sparse import csr_array

from tests.benchmarks.link_support import Array, blogcatalog_f1, blogcatalog_vectors
from tests.support.harness import print_table, public_data, seconds, server

WALKS = 10
LENGTH = 80
WINDOW = 10
DIMENSIONS = 128
NEGATIVES = 5


def draw_walks(edges: Path) -> list[list[str]]:
    ends = np.loadtxt(edges, delimiter=",", dtype=int) - 1
    arcs = np.concatenate([ends, ends[:, ::-1]])
    graph = csr_array((np.ones(len(arcs)), arcs.T))
    rng = np.random.default_rng(0)
    steps = [np.concatenate([rng.permutation(graph.shape[0]) for _ in range(WALKS)])]
    while len(steps) < LENGTH:
        steps.append(
            graph.indices[rng.integers(graph.indptr[steps[-1]], graph.indptr[steps[-1] + 1])]
        )
    names = np.array([str(node) for node in range(graph.shape[0])], dtype=object)
    return [names[walk].tolist() for walk in np.transpose(steps)]


def gensim(edges: Path) -> tuple[float, Array]:
    """The walks aren't timed."""
    walks = draw_walks(edges)
    start = time.perf_counter()
    model = Word2Vec(
        walks,
        vector_size=DIMENSIONS,
        window=WINDOW,
        negative=NEGATIVES,
        sg=1,
        min_count=0,
        epochs=1,
        workers=len(os.sched_getaffinity(0)),
    )
    taken = time.perf_counter() - start
    return taken, model.wv[[str(node) for node in range(len(model.wv))]]


def time_all() -> dict[str, tuple[float, Array]]:
    edges = public_data("blogcatalog/edges.csv")
    settings = ["--walks", WALKS, "--walk-length", LENGTH, "--window", WINDOW]
    settings += ["--dim", DIMENSIONS, "--negatives", NEGATIVES, "--seed", 1]
    results = {"gensim": gensim(edges)}
    with server() as running:
        for name, flags in [("Graphkiln", []), ("Graphkiln, `--raw`", ["--raw"])]:
            train = partial(
                running.run, "train", "node2vec", "m", "--edges", edges, *settings, *flags
            )
            results[name] = seconds(train), blogcatalog_vectors(running, "m")
    return results


def report(results: dict[str, tuple[float, Array]]) -> None:
    rows = [
        [name, f"{taken:.1f}", f"{results['gensim'][0] / taken:.1f}x", *blogcatalog_f1(vectors)]
        for name, (taken, vectors) in results.items()
    ]
    print_table(["DeepWalk", "Seconds", "Speed-up", "Micro F1", "Macro F1"], rows)


def run() -> None:
    report(time_all())
