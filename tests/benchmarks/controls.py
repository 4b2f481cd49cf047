"""Times sampling with each attribute and constraint, against plain sampling of the same graphs."""

import random

import networkx as nx
import numpy as np

from graphkiln import Client, Graph, chem
from tests.benchmarks.sampling import time_calls
from tests.support.harness import Server, print_table, public_data, server

VALENCES = " ".join(f"valence {{key: '{k}' value: {chem.VALENCES[k]}}}" for k in "CNOF")
BONDS = " ".join(f"edge_cost {{key: '{k}' value: {v}}}" for k, v in chem.BOND_COSTS.items())

# For each set: how many graphs a call makes, and each row's name, model and options.
CASES = {
    "Grid": (
        1500,
        [
            ("Plain", "plain", ""),
            ("Temperature", "plain", "temperature: 0.9"),
            ("Size", "plain", "size: 210"),
            ("Size, connected, largest degree", "plain", "size: 210 connected: true max_degree: 4"),
            ("Acyclic", "plain", "acyclic: true"),
            ("Grown from a square", "plain", "start {node_count: 4 edges: [0,1, 1,2, 2,3, 3,0]}"),
            ("Planar", "plain", "planar: true"),
            ("Node, edge and graph labels", "labelled", ""),
            ("Directed", "directed", ""),
            ("Directed and acyclic", "directed", "acyclic: true"),
            ("Two features", "placed", ""),
        ],
    ),
    "QM9": (
        30_000,
        [
            ("Plain", "skeletons", ""),
            ("Node and edge labels", "molecules", ""),
            ("Labels, valence, connected", "molecules", f"connected: true {VALENCES} {BONDS}"),
        ],
    ),
}


def make_grids(kind: str) -> list[Graph]:
    rng = random.Random(1)
    graphs = []
    for rows in range(10, 20):
        for columns in range(10, 20):
            grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(rows, columns))
            graph = Graph(len(grid), np.array(grid.edges), directed=kind == "directed")
            if kind == "labelled":
                graph.labels = rng.choices("abcdefgh", k=graph.node_count)
                graph.edge_labels = rng.choices("wxyz", k=len(graph.edges))
                graph.label = rng.choice("pq")
            if kind == "placed":
                graph.features = np.array([divmod(node, columns) for node in grid], float)
            graphs.append(graph)
    return graphs


def train(client: Client) -> None:
    for kind in ["plain", "labelled", "directed", "placed"]:
        client.train("graphrnn", kind, make_grids(kind), steps=1000, seed=1, start="lowest-degree")
    smiles = public_data("qm9/qm9_smiles_test.txt").read_text().split()
    molecules = list(map(chem.from_smiles, smiles))
    for name, ignore in [("skeletons", True), ("molecules", False)]:
        client.train("graphrnn", name, molecules, steps=300, seed=1, ignore_labels=ignore)


def measure(running: Server) -> None:
    rows = []
    for name, (count, cases) in CASES.items():
        costs = []
        for case, model, options in cases:
            timing = time_calls(running, model, count, 3, options)
            rate = count / timing.median_seconds
            costs.append(1 / (rate * timing.mean_nodes))
            figures = [f"{timing.mean_nodes:.0f}", f"{rate:,.0f}", f"{costs[-1] / costs[0]:.2f}x"]
            rows.append([name, case, *figures])
    print_table(["Set", "Case", "Mean nodes", "Graphs/s", "Time for each node"], rows)


def run() -> None:
    with server() as running, Client(running.address) as client:
        train(client)
        measure(running)
