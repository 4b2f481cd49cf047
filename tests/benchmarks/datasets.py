"""Times putting a large graph and then appending to it, a node at a time."""

import statistics
from functools import partial
from pathlib import Path

import numpy as np

import graphkiln
from tests.benchmarks.memory import peak_megabytes
from tests.support.harness import print_table, seconds, server

NODES, EDGES, WIDTH = 1_000_000, 10_000_000, 128
APPENDS, NEW_EDGES = 1_000, 10


def megabytes_on_disk(folder: Path) -> float:
    """Counts a file once, however many links it has."""
    files = {info.st_ino: info for info in map(Path.stat, folder.rglob("*"))}
    return sum(info.st_blocks for info in files.values()) * 512 / 1e6


def new_node(number: int, nodes: int, random: np.random.Generator) -> graphkiln.Graph:
    others = np.arange(1, NEW_EDGES + 1)
    return graphkiln.Graph(
        NEW_EDGES + 1,
        np.column_stack([np.zeros_like(others), others]),
        ids=[f"new{number}", *map(str, random.choice(nodes, NEW_EDGES, replace=False))],
        features=random.random((1, WIDTH), np.float32),
        featured=np.array([0]),
    )


def run() -> None:
    random = np.random.default_rng(1)
    edges = random.integers(NODES, size=(EDGES, 2), dtype=np.uint32)
    graph = graphkiln.Graph(NODES, edges, features=random.random((NODES, WIDTH), np.float32))
    additions = [new_node(number, NODES, random) for number in range(APPENDS)]
    with server() as running, graphkiln.Client(running.address) as client:
        put = seconds(partial(client.put_dataset, "large", graph))
        memory = peak_megabytes(running.pid)
        first_size = megabytes_on_disk(running.store / "datasets")
        times = [1e3 * seconds(partial(client.append_dataset, "large", a)) for a in additions]
        growth = megabytes_on_disk(running.store / "datasets") - first_size
    print_table(
        ["Work", "Result"],
        [
            ["Put", f"{put:.1f} s"],
            ["The server's peak resident memory", f"{memory:,.0f} MB"],
            ["On disk", f"{first_size:,.0f} MB"],
            ["Append 1, which maps and verifies the index", f"{times[0]:.0f} ms"],
            ["Appends 2-21, median", f"{statistics.median(times[1:21]):.1f} ms"],
            ["Appends 981-1,000, median", f"{statistics.median(times[-20:]):.1f} ms"],
            ["The slowest after the first", f"{max(times[1:]):.1f} ms"],
            ["More on disk, with all 1,001 versions kept", f"{growth:.0f} MB"],
        ],
    )
