"""Tunes `community` toward each built-in objective, and a QM9 model toward QED from Python.

Judges 1,000 fresh samples of each model with NetworkX or RDKit. GOALS picks among the rows.
"""

import os
import time
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
from rdkit import Chem
from rdkit.Chem import QED

import graphkiln
from graphkiln import chem
from tests.support.harness import print_table, public_data, server

SAMPLES = 1000
QM9_STEPS = 8000


def triangles(graph: nx.Graph) -> float:
    matrix = nx.to_numpy_array(graph)
    return float((matrix @ matrix * matrix).sum() / 6)


def laplacian(graph: nx.Graph) -> Any:
    matrix = nx.to_numpy_array(graph)
    return np.diag(matrix.sum(1)) - matrix


def halves(graph: nx.Graph) -> float:
    """The modularity of the spectral bisection: 0.5 for two separate communities of one size."""
    side = np.linalg.eigh(laplacian(graph))[1][:, 1] > 0
    parts = [np.flatnonzero(side).tolist(), np.flatnonzero(~side).tolist()]
    return float(nx.community.modularity(graph, parts))


MEASURES: dict[str, Callable[[nx.Graph], float]] = {
    "clustering": nx.average_clustering,
    "diameter": lambda graph: max(
        nx.diameter(graph.subgraph(part).copy(), usebounds=True)
        for part in nx.connected_components(graph)
    ),
    "assortativity": nx.degree_pearson_correlation_coefficient,
    "algebraic_connectivity": lambda graph: np.linalg.eigvalsh(laplacian(graph))[1],
    "triangles": triangles,
}
GOALS = os.environ.get("GOALS", " ".join([*MEASURES, "qed"])).split()
HEADER = ["Objective", "Seconds", "Base mean", "Base 95th", "Tuned mean", "Unique"]


def figures(seconds: float, before: list[float], after: list[float], unique: float) -> list[str]:
    values = [np.mean(before), np.percentile(before, 95), np.mean(after)]
    return [f"{seconds:.0f}", *(f"{value:.4g}" for value in values), f"{unique:.1%}"]


def likeness(graphs: list[nx.Graph]) -> list[str]:
    return [
        f"{np.mean(list(map(len, graphs))):.0f}",
        f"{np.mean(list(map(nx.is_connected, graphs))):.1%}",
        f"{np.mean(list(map(halves, graphs))):.2f}",
    ]


def tune_community(kiln: graphkiln.Client) -> None:
    base = kiln.generate("community", SAMPLES, seed=1)
    rows = [["none", *[""] * 5, *likeness(base)]]
    for name in (goal for goal in GOALS if goal in MEASURES):
        start = time.perf_counter()
        model = kiln.train("graphrnn", name, from_="community", maximize=name, seed=1)
        seconds = time.perf_counter() - start
        tuned = kiln.generate(model, SAMPLES, seed=2)
        unique = kiln.evaluate(base[:1], model=model, count=SAMPLES, seed=2).generated.unique
        before, after = (list(map(MEASURES[name], graphs)) for graphs in (base, tuned))
        rows.append([name, *figures(seconds, before, after, unique), *likeness(tuned)])
    print_table([*HEADER, "Nodes", "Connected", "Modularity"], rows)


def tune_qm9(kiln: graphkiln.Client) -> None:
    smiles = public_data("qm9/qm9_smiles_train.txt").read_text().split()
    base = kiln.train("graphrnn", "qm9", map(chem.from_smiles, smiles), steps=QM9_STEPS, seed=1)
    valid = {"connected": True, **chem.valence_options(kiln.model(base))}
    start = time.perf_counter()
    tuning = kiln.tune("qed", base, QED.qed, into=chem.to_mol, sampling=valid, seed=1)
    seconds = time.perf_counter() - start
    print(tuning, end="\n\n")
    before, after = (
        list(filter(None, kiln.generate(model, SAMPLES, into=chem.to_mol, seed=2, **valid)))
        for model in ("qm9", tuning.model)
    )
    unique = len(set(map(Chem.MolToSmiles, after))) / SAMPLES
    row = figures(seconds, list(map(QED.qed, before)), list(map(QED.qed, after)), unique)
    atoms = [f"{np.mean([mol.GetNumAtoms() for mol in mols]):.1f}" for mols in (before, after)]
    print_table(
        [*HEADER, "Valid", "Base atoms", "Tuned atoms"],
        [["qed", *row, f"{len(after) / SAMPLES:.1%}", *atoms]],
    )


def run() -> None:
    with server() as running, graphkiln.Client(running.address) as kiln:
        if MEASURES.keys() & GOALS:
            tune_community(kiln)
        if "qed" in GOALS:
            tune_qm9(kiln)
