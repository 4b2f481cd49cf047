"""Link prediction on ca-GrQc, and recommendation, before and after GraphGAN's game."""

import io
import os
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy.io import mmread
from sklearn.metrics import roc_auc_score

from tests.benchmarks.link_support import Array
from tests.support.harness import NoDataError, Server, print_table, public_data, seconds, server

SEEDS = [int(seed) for seed in os.environ.get("LINKS_SEEDS", "1 2 3").split()]
FAMILIES = {"node2vec": "node2vec, the start", "graphgan": "GraphGAN"}


def accuracy_and_auc(linked: Array, unlinked: Array) -> list[float]:
    """An unknown pair takes the median score, which is the threshold too. Ties count half."""
    scores = np.concatenate([linked, unlinked])
    scores[np.isnan(scores)] = np.nanmedian(scores)
    truth = np.arange(len(scores)) < len(linked)
    above = (1 + np.sign(scores - np.median(scores))) / 2
    return [np.where(truth, above, 1 - above).mean(), roc_auc_score(truth, scores)]


def adamic_adar(graph: nx.Graph, pairs: Array) -> Array:
    # A common neighbour has one edge only if the pair is a self-loop, as a few test pairs are.
    weights = {node: 1 / np.log(max(degree, 2)) for node, degree in graph.degree}
    return np.array(
        [
            sum(weights[c] for c in graph[a] if c in graph[b])
            if a in graph and b in graph
            else np.nan
            for a, b in pairs
        ]
    )


def grqc(running: Server) -> None:
    edges = public_data("ca-grqc/CA-GrQc_train.txt")
    tests = [public_data(f"ca-grqc/CA-GrQc_{name}.txt") for name in ["test", "test_neg"]]
    given = ["--features", public_data("ca-grqc/CA-GrQc_pre_train.emb"), "--start-from-features"]
    graph = nx.read_edgelist(edges, nodetype=int)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    baseline = accuracy_and_auc(*(adamic_adar(graph, np.loadtxt(f, dtype=int)) for f in tests))
    rows = [["Adamic-Adar", *(f"{score:.4f}" for score in baseline), "", ""]]
    for name, family, flags in [
        *((name, family, []) for family, name in FAMILIES.items()),
        ("GraphGAN from the paper's embedding", "graphgan", given),
    ]:
        runs = []
        for seed in SEEDS:
            train = ["train", family, "m", "--edges", edges, "--seed", seed, *flags]
            taken = seconds(partial(running.run, *train))
            tables = [
                pd.read_csv(io.StringIO(running.run("links", "m", "--pairs", f))) for f in tests
            ]
            runs.append([*accuracy_and_auc(*(table.score.to_numpy() for table in tables)), taken])
        accuracy, auc, taken = np.mean(runs, axis=0)
        spread = f"{min(run[0] for run in runs):.4f} to {max(run[0] for run in runs):.4f}"
        rows.append([name, f"{accuracy:.4f}", f"{auc:.4f}", spread, f"{taken:.1f}"])
    print_table(["ca-GrQc", "Accuracy", "AUC", "Accuracy by seed", "Seconds"], rows)


def top_ten(running: Server, name: str, edges: pd.DataFrame, *flags: object) -> list[str]:
    """Recall and NDCG at 10, with a tenth of the edges kept for the test."""
    held = np.random.default_rng(0).random(len(edges)) < 0.1
    train, test = running.scratch / "train.csv", running.scratch / "test.csv"
    edges[~held].to_csv(train, index=False)
    edges[held].to_csv(test, index=False)
    scores = []
    for family in FAMILIES:
        running.run("train", family, "m", "--edges", train, "--seed", SEEDS[0], *flags)
        report = running.json("links", "m", "--top", 10, "--test", test)
        scores.append(report["model"])
    return [
        name,
        *(f"{s['recall']:.3f} / {s['ndcg']:.3f}" for s in [report["popularity"], *scores]),
    ]


def read_edges(path: Path, *more_columns: str) -> pd.DataFrame:
    names = ["source", "target", *more_columns]
    return pd.read_csv(path, sep="," if path.suffix == ".csv" else "\t", names=names)


def recommendation(running: Server) -> None:
    astro = mmread(public_data("files/ca-AstroPh.mtx"), spmatrix=False)
    pairs = pd.DataFrame({"source": astro.row, "target": astro.col}).query("source < target")
    rows = [
        top_ten(running, "ca-AstroPh", pairs),
        top_ten(running, "BlogCatalog", read_edges(public_data("blogcatalog/edges.csv"))),
    ]
    try:
        ratings = read_edges(public_data("ml-100k/u.data"), "rating", "timestamp")
        rows.append(top_ten(running, "MovieLens 100K", ratings, "--bipartite", "--min-weight", 4))
    except NoDataError as reason:
        print(f"Skipped: {reason}\n")
    print_table(["Recall / NDCG at 10", "Popularity", *FAMILIES.values()], rows)


def run() -> None:
    with server() as running:
        grqc(running)
        recommendation(running)
