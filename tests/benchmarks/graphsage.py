"""Times GraphSAGE's training and serving beside PyG's."""

import os
import statistics
import subprocess
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import torch

import graphkiln
from tests.benchmarks import graphsage_peer, node_sets
from tests.benchmarks.datasets import new_node
from tests.support.harness import ROOT, Server, print_table, seconds, server

NODES, EDGES, WIDTH, LABELS = 200_000, 2_000_000, 128, 10
PEER_BATCHES = 100


def median_seconds(work: Callable[..., object], arguments: Iterable[object]) -> float:
    return statistics.median(seconds(partial(work, argument)) for argument in arguments)


def row(work: str, peer: float, ours: float) -> list[str]:
    def show(time: float) -> str:
        return f"{time:.2f} s" if time >= 0.1 else f"{1e3 * time:.2f} ms"

    return [work, show(peer), show(ours), f"{peer / ours:.1f}x"]


def write_graph(folder: Path, nodes: int, edges: int) -> list[object]:
    """A uniformly random graph, as arrays for PyG and as files for the command's flags."""
    random = np.random.default_rng(1)
    ends = random.integers(nodes, size=(edges, 2), dtype=np.int32)
    features = random.standard_normal((nodes, WIDTH), np.float32)
    np.save(folder / "edges.npy", ends)
    np.save(folder / "features.npy", features)
    np.save(folder / "labels.npy", features[:, :LABELS].argmax(1))
    (folder / "edges.txt").write_text("".join(map("{} {}\n".format, *ends.T.tolist())))
    names = {"edges": "edges.txt", "features": "features.npy", "nodes": "labels.npy"}
    return [part for flag, name in names.items() for part in [f"--{flag}", folder / name]]


def train_on_cora(running: Server) -> list[str]:
    data = node_sets.as_pyg("cora")
    mask = torch.tensor((node_sets.nodes("cora")["split"] == "train").to_numpy())
    peer = seconds(partial(graphsage_peer.fit, data, mask, dim=64, epochs=200))
    command = ["train", "graphsage", "cora", *node_sets.flags("cora"), "--dim", 64, "--epochs", 200]
    return row("Train on Cora", peer, median_seconds(lambda _: running.run(*command), range(3)))


def sampled_epoch(running: Server) -> list[str]:
    loader = Path(os.environ.get("ENVIRONMENTS", ROOT / ".env")) / "loader"
    spec = ROOT / "tests/benchmarks/environment.yml"
    subprocess.run([ROOT / "scripts/create-environment", spec, loader], check=True)
    peer = [loader / "bin/python", graphsage_peer.__file__, running.scratch, PEER_BATCHES]
    # -P keeps this folder's module names from hiding the libraries'.
    peer_seconds = float(subprocess.check_output(list(map(str, [peer[0], "-P", *peer[1:]]))))
    ours = seconds(
        partial(running.run, "train", "graphsage", "large", "--dataset", "large", "--epochs", 1)
    )
    return row("A sampled epoch", peer_seconds, ours)


def serving(running: Server) -> list[list[str]]:
    peer = graphsage_peer.Embedder(graphsage_peer.load(running.scratch))
    random = np.random.default_rng(2)
    nodes = random.integers(NODES, size=301).tolist()
    additions = [new_node(number, NODES, random) for number in range(301)]
    peer_all = median_seconds(lambda _: peer.all_nodes(), range(5))
    peer_one = median_seconds(peer.one_node, nodes[:51])
    command = ["embed", "large", "--dataset", "large", "--out"]
    with graphkiln.Client(running.address) as client:
        embed = partial(client.embed, "large", "large")
        return [
            row(
                "All nodes, pooled",
                peer_all,
                median_seconds(lambda _: embed(pooling="mean"), range(5)),
            ),
            row(
                "All nodes, to a file",
                peer_all,
                median_seconds(
                    lambda i: running.run(*command, running.scratch / f"{i}.npy"), range(5)
                ),
            ),
            row("All nodes, to NumPy", peer_all, median_seconds(lambda _: embed(), range(5))),
            row("One node", peer_one, median_seconds(lambda node: embed(ids=[node]), nodes)),
            row(
                "One new node",
                peer_one,
                median_seconds(lambda new: embed(additions=new, new_only=True), additions),
            ),
        ]


def run() -> None:
    with server() as running:
        running.run("datasets", "put", "large", *write_graph(running.scratch, NODES, EDGES))
        rows = [sampled_epoch(running), *serving(running)]
        print_table(["Work", "PyG", "Graphkiln", "Speed-up"], [*rows, train_on_cora(running)])
