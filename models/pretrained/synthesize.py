"""Writes the bundled models' training graphs as graph6, by the GraphRNN paper's recipes."""

import math
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import networkx as nx


def grids() -> Iterator[nx.Graph]:
    """Every grid with sides of 10 to 19, often enough that no shape is wholly held out."""
    for _ in range(3):
        for rows in range(10, 20):
            for columns in range(10, 20):
                yield nx.grid_2d_graph(rows, columns)


def communities() -> Iterator[nx.Graph]:
    """Two G(k, 0.3) halves, with k from 30 to 80, joined by a tenth as many edges as k."""
    chance = random.Random(0)
    for _ in range(1000):
        half = chance.randint(30, 80)
        graph = nx.disjoint_union_all(nx.gnp_random_graph(half, 0.3, chance) for _ in range(2))
        for pair in chance.sample(range(half * half), math.ceil(half / 10)):
            graph.add_edge(pair // half, half + pair % half)
        yield graph


RECIPES: dict[str, Callable[[], Iterator[nx.Graph]]] = {"grid": grids, "community": communities}


def write(recipe: str, out: Path) -> None:
    out.write_bytes(b"".join(nx.to_graph6_bytes(g, header=False) for g in RECIPES[recipe]()))
