"""What the benchmarks of node2vec and GraphGAN share: data and scoring."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier

from tests.support.harness import Server, public_data

Array = NDArray[Any]


def blogcatalog_vectors(running: Server, model: str) -> Array:
    """A row for each of the ids 1..n."""
    running.run("embed", model, "--out", running.scratch / "vectors.csv")
    return np.asarray(pd.read_csv(running.scratch / "vectors.csv", index_col="id").sort_index())


def blogcatalog_f1(vectors: Array) -> list[str]:
    """Micro and macro F1 over 10 splits with 90% for training, taking each node's top k."""
    groups = pd.read_csv(public_data("blogcatalog/group-edges.csv"), header=None)
    labels = pd.crosstab(groups[0], groups[1]).to_numpy() > 0
    scores = []
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(len(labels))
        train, test = np.split(order, [len(labels) * 9 // 10])
        classifier = OneVsRestClassifier(LogisticRegression(C=1, max_iter=1000))
        logits = classifier.fit(vectors[train], labels[train]).decision_function(vectors[test])
        chosen = (-logits).argsort(1).argsort(1) < labels[test].sum(1, keepdims=True)
        scores.append(
            [f1_score(labels[test], chosen, average=a, zero_division=0) for a in ["micro", "macro"]]
        )
    return [f"{score:.3f}" for score in np.mean(scores, axis=0)]


def write_million_nodes(path: Path) -> None:
    """5 million edges, in communities of 1,000 that a fifth of them leave, with a few hubs."""
    nodes = 1_000_000
    rng = np.random.default_rng(0)
    sources = np.repeat(np.arange(nodes), 5)
    near = sources // 1000 * 1000 + rng.integers(0, 1000, len(sources))
    far = (nodes * rng.random(len(sources)) ** 3).astype(int)
    targets = np.where(rng.random(len(sources)) < 0.8, near, far)
    pd.DataFrame({"source": sources, "target": targets}).to_csv(path, index=False)
