"""Trains on labelled, directed and planar sets with default options, and judges the samples.

ATTRIBUTE_SETS chooses among qm9, mutag, directed, geometric and planar.
"""

import json
import os
import random
from collections import Counter
from collections.abc import Callable, Iterator
from statistics import mean
from typing import Any

import networkx as nx
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from graphkiln import Client, Graph, chem
from tests.support.harness import Server, print_table, public_data, seconds, server

Figures = Iterator[tuple[str, str]]
SEED = 1


def train(running: Server, name: str, source: list[object], steps: int) -> tuple[str, str]:
    """On one thread, so that the run repeats exactly."""
    options = ["--steps", steps, "--seed", SEED, "--threads", 1]
    taken = seconds(lambda: running.run("train", "graphrnn", name, *source, *options))
    return "Training", f"{steps:,} steps, {taken:.0f} s"


def upload(client: Client, name: str, graphs: list[Any]) -> list[object]:
    client.put_dataset(name, graphs)
    return ["--dataset", name]


def judge_molecules(client: Client, known: set[str], **options: Any) -> str:
    smiles = client.generate("qm9", 10_000, seed=SEED, into=chem.to_smiles, **options)
    valid = [each for each in smiles if each is not None]
    return (
        f"{len(valid) / len(smiles):.2%} valid; of those, {len(set(valid)) / len(valid):.1%} "
        f"unique, {mean(each not in known for each in valid):.1%} novel and "
        f"{mean('.' not in each for each in valid):.2%} in one piece"
    )


def qm9(running: Server, client: Client) -> Figures:
    smiles = public_data("qm9/qm9_smiles_train.txt").read_text().split()
    molecules = list(map(chem.from_smiles, smiles))
    known = {str(chem.to_smiles(molecule)) for molecule in molecules}
    yield train(running, "qm9", upload(client, "qm9", molecules), 4000)
    yield "10,000 samples", judge_molecules(client, known)
    valences = chem.valence_options(client.model("qm9"))
    yield "With `--valence`", judge_molecules(client, known, **valences)
    ring = chem.from_smiles("C1CCC1")
    yield "Grown from cyclobutane, with no valence", judge_molecules(client, known, start=ring)


def count_subtrees(graph: nx.Graph) -> Counter[str]:
    hashes = nx.weisfeiler_lehman_subgraph_hashes(
        graph, "label", "label", iterations=2, include_initial_labels=True
    )
    return Counter(each for node in hashes.values() for each in node)


def mutag(running: Server, client: Client) -> Figures:
    folder = public_data("MUTAG")
    yield train(running, "mutag", ["--graphs", folder], 1000)
    result = running.json("evaluate", "--reference", folder, "--model", "mutag", "--seed", SEED)
    for item in ["node", "edge"]:
        variation = result[f"{item}_labels"]["total_variation"]
        yield f"Total variation of {item} labels", f"{variation:.4f}"

    file = running.scratch / "mutag.jsonl"
    running.run("convert", folder, file)
    real = [nx.node_link_graph(json.loads(line)) for line in file.read_text().splitlines()]
    counts, classes = list(map(count_subtrees, real)), [str(g.graph["label"]) for g in real]
    forest = RandomForestClassifier(random_state=SEED)
    judge = make_pipeline(DictVectorizer(), forest)
    accuracy = cross_val_score(judge, counts, classes, scoring="balanced_accuracy").mean()
    yield "A forest's balanced accuracy on real graphs, cross-validated", f"{accuracy:.1%}"
    judge.fit(counts, classes)
    for label in sorted(set(classes)):
        samples = client.generate("mutag", 1000, seed=SEED, label=label)
        share = np.mean(judge.predict(list(map(count_subtrees, samples))) == label)
        yield f"Samples of class {label} that it recognises", f"{share:.1%}"


def make_citations(share_answered: float, rng: random.Random) -> nx.DiGraph:
    """Preferential attachment, in which newer nodes point to older ones and some are answered."""
    skeleton = nx.barabasi_albert_graph(rng.randint(30, 60), 2, rng)
    graph = nx.DiGraph((max(edge), min(edge)) for edge in skeleton.edges)
    graph.add_edges_from([(b, a) for a, b in graph.edges if rng.random() < share_answered])
    return graph


def directed(running: Server, client: Client) -> Figures:
    rng = random.Random(SEED)
    for share in [0.1, 0.5]:
        real = [make_citations(share, rng) for _ in range(500)]
        yield train(running, "directed", upload(client, "directed", real), 500)
        samples = client.generate("directed", 1000, seed=SEED)
        ours, theirs = (mean(map(nx.overall_reciprocity, each)) for each in [samples, real])
        yield f"Reciprocity, against {theirs:.3f}", f"{ours:.3f}"


def geometric(running: Server, client: Client) -> Figures:
    """Random points of the unit square, linked if they are within 0.2 of each other."""
    real = []
    for seed in range(500):
        graph = nx.random_geometric_graph(60, 0.2, seed=seed)
        square = np.array([point for _, point in graph.nodes(data="pos")])
        real.append(Graph(60, np.array(graph.edges), features=square))
    yield train(running, "geometric", upload(client, "geometric", real), 1000)
    samples = client.generate("geometric", 500, seed=SEED, into=lambda graph: graph)
    for name, graphs in [("real graphs", real), ("samples", samples)]:
        points = [np.asarray(graph.features) for graph in graphs]
        steps = np.vstack(
            [p[g.edges[:, 0]] - p[g.edges[:, 1]] for p, g in zip(points, graphs, strict=True)]
        )
        length, spread = np.hypot(*steps.T).mean(), np.vstack(points).std()
        yield (
            f"Mean edge length and a coordinate's deviation, in {name}",
            f"{length:.3f}, {spread:.3f}",
        )


def planar(running: Server, client: Client) -> Figures:
    training, test = (public_data(f"graph-sets/planar-{part}.g6") for part in ["train", "test"])
    yield train(running, "planar", ["--graphs", training], 6000)
    samples = running.scratch / "samples.g6"
    for flags in [[], ["--planar", "--connected"]]:
        running.run("generate", "planar", "--count", 1024, "--seed", SEED, "--out", samples, *flags)
        sets = ["--reference", test, "--generated", samples, "--training", training]
        result = running.json("evaluate", *sets, "--skip-spectra", "--skip-baselines")
        mmd = result["mmd"]
        sound = mean(nx.is_planar(g) and nx.is_connected(g) for g in nx.read_graph6(samples))
        yield (
            f"With `{' '.join(flags)}`" if flags else "1,024 samples",
            f"{sound:.1%} planar and connected, {result['planar_unique_novel']:.1%} also unique "
            f"and novel; MMD {mmd['degree']:.4f} degree, {mmd['orbit']:.4f} orbit",
        )


SETS: dict[str, Callable[[Server, Client], Figures]] = {
    each.__name__: each for each in [qm9, mutag, directed, geometric, planar]
}


def run() -> None:
    with server() as running, Client(running.address) as client:
        names = os.environ.get("ATTRIBUTE_SETS", " ".join(SETS)).split()
        rows = [[name, *figure] for name in names for figure in SETS[name](running, client)]
    print_table(["Set", "Measure", "Result"], rows)
