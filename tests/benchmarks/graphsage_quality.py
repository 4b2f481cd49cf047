"""Scores GraphSAGE and GCN on public graphs, with default options, as the mean of five seeds."""

import statistics
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from tests.benchmarks import graphsage_peer, node_sets
from tests.support.harness import Server, print_table, public_data, server

SEEDS = range(1, 6)


def classify(running: Server, *graph: object) -> pd.DataFrame:
    running.run("classify", "model", *graph, "--out", running.scratch / "labels.csv")
    return pd.read_csv(running.scratch / "labels.csv")


def accuracy(running: Server, name: str, family: str, options: list[str], seed: int) -> list[float]:
    running.run("train", family, "model", *node_sets.flags(name), *options, "--seed", seed)
    answers = classify(running, *node_sets.flags(name)).set_index("id")["label"]
    test = node_sets.nodes(name).query("split == 'test'")
    return [float((answers[test.index] == test["label"]).mean())]


def linear_probe(running: Server, seed: int) -> list[float]:
    cora = node_sets.flags("cora")
    running.run("train", "graphsage", "model", *cora, "--unsupervised", "--seed", seed)
    running.run("embed", "model", *cora, "--out", running.scratch / "vectors.npy")
    vectors, nodes = np.load(running.scratch / "vectors.npy"), node_sets.nodes("cora")
    train, test = nodes["split"] == "train", nodes["split"] == "test"
    probe = LogisticRegression(max_iter=1000).fit(vectors[train], nodes["label"][train])
    return [probe.score(vectors[test], nodes["label"][test])]


def transfer(running: Server, seed: int) -> list[float]:
    running.run("train", "graphsage", "model", *node_sets.flags("ENGB"), "--seed", seed)
    answers = classify(running, *node_sets.flags("ES")).set_index("id").sort_index()
    mature = answers["probability"].where(answers["label"], 1 - answers["probability"])
    return [roc_auc_score(node_sets.nodes("ES")["label"], mature)]


def peer_transfer(seed: int) -> list[float]:
    torch.manual_seed(seed)
    source, target = node_sets.as_pyg("ENGB"), node_sets.as_pyg("ES")
    predict = graphsage_peer.fit(source, torch.rand(source.num_nodes) < 0.9, dim=64, epochs=30)
    return [roc_auc_score(target.y, predict(target)[:, 1])]


def blogcatalog(running: Server, options: list[str], seed: int) -> list[float]:
    """A tenth of the nodes are tested on, and their labels aren't sent."""
    groups = pd.read_csv(public_data("blogcatalog/group-edges.csv"), names=["id", "label"])
    test = np.random.default_rng(seed).choice(
        groups["id"].unique(), groups["id"].nunique() // 10, False
    )
    groups[~groups["id"].isin(test)].to_csv(running.scratch / "nodes.csv", index=False)
    graph = ["--edges", public_data("blogcatalog/edges.csv")]
    running.run(
        "train",
        "graphsage",
        "model",
        *graph,
        "--nodes",
        running.scratch / "nodes.csv",
        *options,
        "--seed",
        seed,
    )
    truth, answers = (
        pd.crosstab(table["id"], table["label"]).reindex(
            test, columns=groups["label"].unique(), fill_value=0
        )
        for table in [groups, classify(running, *graph)]
    )
    return [f1_score(truth, answers, average=mean, zero_division=0) for mean in ["micro", "macro"]]


def run() -> None:
    with server() as running:
        running.run(
            "train",
            "node2vec",
            "walks",
            "--edges",
            public_data("blogcatalog/edges.csv"),
            "--seed",
            1,
        )
        trials: dict[str, Callable[[int], list[float]]] = {}
        for aggregator in ["mean", "gcn", "pool", "lstm"]:
            trials[f"Cora, `{aggregator}` aggregator"] = partial(
                accuracy, running, "cora", "graphsage", ["--aggregator", aggregator]
            )
        trials |= {
            "Cora, GCN": partial(accuracy, running, "cora", "gcn", []),
            "Citeseer": partial(accuracy, running, "citeseer", "graphsage", []),
            "Cora, unsupervised": partial(linear_probe, running),
            "Twitch, ENGB to ES": partial(transfer, running),
            "Twitch, PyG": peer_transfer,
            "BlogCatalog, bare": partial(blogcatalog, running, []),
            "BlogCatalog, features from node2vec": partial(
                blogcatalog, running, ["--features-from", "walks"]
            ),
        }
        rows = []
        for name, trial in trials.items():
            scores = list(zip(*map(trial, SEEDS), strict=True))
            means = " / ".join(f"{statistics.mean(score):.3f}" for score in scores)
            rows.append([name, means, f"{min(scores[0]):.3f}-{max(scores[0]):.3f}"])
    print_table(["Work", "Mean", "Range"], rows)
