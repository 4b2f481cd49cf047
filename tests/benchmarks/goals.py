"""Tunes `community` toward each built-in objective, and a QM9 model toward QED from Python.

Judges 1,000 fresh samples of each model with NetworkX or RDKit. It also times the drawing of
subgraphs from one large network. GOALS picks among the rows.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from rdkit import Chem
from rdkit.Chem import QED

import graphkiln
from graphkiln import chem
from tests.support.harness import Server, print_table, public_data, server

SAMPLES = 1000
QM9_STEPS = 8000
REPEATABLY: dict[str, Any] = {"seed": 1, "threads": 1}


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
GOALS = os.environ.get("GOALS", " ".join([*MEASURES, "qed", "network"])).split()
HEADER = ["Objective", "CPU seconds", "Base mean", "Base 95th", "Tuned mean", "Unique"]


def cpu_seconds(running: Server) -> float:
    """Of this process, the server and its finished jobs."""
    ticks = Path(f"/proc/{running.pid}/stat").read_text().split()[13:17]
    return time.process_time() + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def figures(seconds: float, before: list[float], after: list[float], unique: float) -> list[str]:
    values = [np.mean(before), np.percentile(before, 95), np.mean(after)]
    return [f"{seconds:.0f}", *(f"{value:.4g}" for value in values), f"{unique:.1%}"]


def likeness(graphs: list[nx.Graph]) -> list[str]:
    return [
        f"{np.mean(list(map(len, graphs))):.0f}",
        f"{np.mean(list(map(nx.is_connected, graphs))):.1%}",
        f"{np.mean(list(map(halves, graphs))):.2f}",
    ]


def tune_community(running: Server, kiln: graphkiln.Client) -> None:
    base: list[nx.Graph] = kiln.generate("community", SAMPLES, seed=1)
    rows = [["none", *[""] * 5, *likeness(base)]]
    for name in (goal for goal in GOALS if goal in MEASURES):
        start = cpu_seconds(running)
        model = kiln.train("graphrnn", name, from_="community", maximize=name, **REPEATABLY)
        seconds = cpu_seconds(running) - start
        tuned: list[nx.Graph] = kiln.generate(model, SAMPLES, seed=2)
        unique = kiln.evaluate(base[:1], model=model, count=SAMPLES, seed=2).generated.unique
        before, after = (list(map(MEASURES[name], graphs)) for graphs in (base, tuned))
        rows.append([name, *figures(seconds, before, after, unique), *likeness(tuned)])
    print_table([*HEADER, "Nodes", "Connected", "Modularity"], rows)


def tune_qm9(running: Server, kiln: graphkiln.Client) -> None:
    smiles = public_data("qm9/qm9_smiles_train.txt").read_text().split()
    base = kiln.train(
        "graphrnn", "qm9", map(chem.from_smiles, smiles), steps=QM9_STEPS, **REPEATABLY
    )
    valid = {"connected": True, **chem.valence_options(kiln.model(base))}
    start = cpu_seconds(running)
    tuning = kiln.tune("qed", base, QED.qed, into=chem.to_mol, sampling=valid, **REPEATABLY)
    seconds = cpu_seconds(running) - start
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


def draw_subgraphs(running: Server) -> None:
    """Each node of a million links to five earlier ones, and mostly to the earliest."""
    sources = np.arange(5_000_000) // 5 + 1
    targets = (sources * np.random.default_rng(1).random(len(sources)) ** 4).astype(int)
    edges = np.unique(sources << 32 | targets)
    network = graphkiln.Graph(sources[-1] + 1, np.stack([edges >> 32, edges & 0xFFFFFFFF], 1))
    rows = []
    with graphkiln.Client(running.address) as kiln:
        kiln.put_dataset("network", network)
        for kind in ("walk", "ego"):
            start = cpu_seconds(running)
            kiln.train("graphrnn", kind, "network", subgraphs=kind, steps=1, **REPEATABLY)
            rows.append([kind, f"{cpu_seconds(running) - start:.1f}"])
    print_table(["Subgraphs", "CPU seconds of a one-step job"], rows)


def run() -> None:
    with server() as running, graphkiln.Client(running.address) as kiln:
        if MEASURES.keys() & GOALS:
            tune_community(running, kiln)
        if "qed" in GOALS:
            tune_qm9(running, kiln)
        if "network" in GOALS:
            draw_subgraphs(running)
