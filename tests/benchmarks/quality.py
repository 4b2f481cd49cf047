"""Trains on each public set with default options, and judges 1,024 samples by its test file.

It takes up to 10 minutes for each run. QUALITY_SETS, QUALITY_HEADS, QUALITY_SEEDS and
QUALITY_BUDGET choose other runs than the full table's.
"""

import os
import time
from collections import Counter
from statistics import median

import networkx as nx

from tests.support.harness import Server, print_table, public_data, server

SETS = os.environ.get("QUALITY_SETS", "grid community ego protein planar").split()
HEADS = os.environ.get("QUALITY_HEADS", "frontier").split()
SEEDS = os.environ.get("QUALITY_SEEDS", "1 2 3").split()
BUDGET = os.environ.get("QUALITY_BUDGET", "10m")
SAMPLES = 1024

COLUMNS = {
    "Seconds": ".0f",
    "Degree": ".5f",
    "Clustering": ".5f",
    "Orbit": ".5f",
    "Size ratio": ".3f",
    "Novel": ".1%",
    "Exact grids": ".1%",
    "Planar, unique, novel": ".1%",
}


def is_grid(graph: nx.Graph) -> bool:
    """Whether each node's distances from two neighbouring corners give it a place of its own."""
    corners = [node for node, degree in graph.degree if degree == 2]
    if len(corners) != 4 or not nx.is_connected(graph):
        return False
    from_first = nx.single_source_shortest_path_length(graph, corners[0])
    second = min(corners[1:], key=from_first.__getitem__)
    from_second = nx.single_source_shortest_path_length(graph, second)
    columns = from_first[second] + 1
    place = {}
    for node in graph:
        column = (from_first[node] - from_second[node] + columns - 1) // 2
        place[node] = (from_first[node] - column, column)
    grid = nx.grid_2d_graph(len(graph) // columns, columns)
    same_nodes = Counter(place.values()) == Counter(grid.nodes.keys())
    return same_nodes and bool(
        nx.utils.edges_equal(nx.relabel_nodes(graph, place).edges, grid.edges)
    )


def train_and_judge(running: Server, name: str, head: str, seed: str) -> list[float]:
    train, test = (public_data(f"graph-sets/{name}-{part}.g6") for part in ["train", "test"])
    samples = running.scratch / "samples.g6"
    start = time.perf_counter()
    options = ["--head", head, "--time-budget", BUDGET, "--seed", seed]
    running.run("train", "graphrnn", name, "--graphs", train, *options)
    taken = time.perf_counter() - start
    running.run("generate", name, "--count", SAMPLES, "--seed", seed, "--out", samples)
    sets = ["--reference", test, "--generated", samples, "--training", train]
    result = running.json("evaluate", *sets, "--skip-spectra", "--skip-baselines")
    training = running.json("inspect", train)
    grids = sum(map(is_grid, nx.read_graph6(samples))) if name == "grid" else 0
    return [
        taken,
        *(result["mmd"][statistic] for statistic in ["degree", "clustering", "orbit"]),
        result["generated"]["mean_nodes"] * training["graphs"] / training["nodes"],
        result["novel"],
        grids / SAMPLES,
        result["planar_unique_novel"],
    ]


def format_row(labels: list[str], figures: list[float]) -> list[str]:
    return [*labels, *map(format, figures, COLUMNS.values())]


def run() -> None:
    rows = []
    with server() as running:
        for name in SETS:
            for head in HEADS:
                runs = []
                for seed in SEEDS:
                    runs.append(train_and_judge(running, name, head, seed))
                    print(*format_row([name, head, f"seed {seed}:"], runs[-1]), flush=True)
                medians = [median(column) for column in zip(*runs, strict=True)]
                rows.append(format_row([name, head], medians))
    print(f"\nMedians over seeds {', '.join(SEEDS)}, with a budget of {BUDGET}:\n")
    print_table(["Set", "Head", *COLUMNS], rows)
