"""Short training runs with default options must reach the quality that the docs claim."""

import networkx as nx
import numpy as np
import pytest

from tests.benchmarks.quality import is_grid
from tests.support.harness import NoDataError, public_data, server


@pytest.fixture(scope="module")
def running():
    with server() as started:
        yield started


def graph_set(name):
    try:
        return public_data(f"graph-sets/{name}.g6")
    except NoDataError as reason:
        pytest.skip(str(reason))


def train(running, name, steps):
    graphs = graph_set(f"{name}-train")
    running.run("train", "graphrnn", name, "--graphs", graphs, "--steps", steps, "--seed", 1)


def assert_mmd_within(running, name, limits):
    sets = ["--reference", graph_set(f"{name}-test"), "--training", graph_set(f"{name}-train")]
    skips = ["--skip-spectra", "--skip-baselines"]
    result = running.json("evaluate", "--model", name, "--seed", 1, *sets, *skips)
    for statistic, limit in zip(["degree", "clustering", "orbit"], limits, strict=True):
        assert result["mmd"][statistic] < limit, statistic
    assert result["novel"] > 0.99


def test_the_judge_of_grids_is_strict():
    grid = nx.grid_2d_graph(5, 7)
    assert is_grid(grid)
    grid.remove_edges_from([((1, 1), (1, 2)), ((3, 3), (3, 4))])
    grid.add_edges_from([((1, 1), (3, 4)), ((3, 3), (1, 2))])
    assert not is_grid(grid)


def test_the_bundled_model_makes_exact_grids(running, tmp_path):
    running.run("generate", "grid", "--count", 200, "--seed", 1, "--out", tmp_path / "grids.s6")
    assert sum(map(is_grid, nx.read_sparse6(tmp_path / "grids.s6"))) >= 196


def test_the_bundled_model_grows_a_lattice(running, tmp_path):
    square, out = tmp_path / "square.txt", tmp_path / "grown.s6"
    square.write_text("0 1\n1 2\n2 3\n3 0\n")
    running.run("generate", "grid", "--count", 50, "--seed", 1, "--start", square, "--out", out)
    graphs = nx.read_sparse6(out)
    for graph in graphs:
        assert nx.utils.edges_equal(graph.subgraph(range(4)).edges, nx.cycle_graph(4).edges)
    degrees = np.array([degree for graph in graphs for _, degree in graph.degree])
    assert np.mean(degrees == 4) > 0.5
    assert np.mean(degrees > 4) < 0.03


def test_mutag_keeps_its_labels(running, tmp_path):
    try:
        folder = public_data("MUTAG")
    except NoDataError as reason:
        pytest.skip(str(reason))
    running.run("train", "graphrnn", "mutag", "--graphs", folder, "--steps", 400, "--seed", 1)
    samples = tmp_path / "samples.jsonl"
    samples.write_text(running.run("generate", "mutag", "--count", 500, "--seed", 1))
    result = running.json("evaluate", "--reference", folder, "--generated", samples)
    for item in ["node", "edge"]:
        assert result[f"{item}_labels"]["total_variation"] < 0.03


def test_planar(running, tmp_path):
    train(running, "planar", 3000)
    assert_mmd_within(running, "planar", [0.01, 0.03, 0.01])

    def judge(*flags):
        out = tmp_path / "samples.g6"
        running.run("generate", "planar", "--count", 1024, "--seed", 1, "--out", out, *flags)
        sets = ["--reference", graph_set("planar-train"), "--generated", out]
        return running.json("evaluate", *sets, "--skip-spectra", "--skip-baselines")

    free, constrained = judge(), judge("--planar", "--connected")
    assert constrained["planar_unique_novel"] >= 0.99
    for statistic in ["degree", "orbit"]:
        assert constrained["mmd"][statistic] < free["mmd"][statistic] + 0.001


def test_protein_samples_and_scores(running, tmp_path):
    train(running, "protein", 6000)
    assert_mmd_within(running, "protein", [0.006, 0.02, 0.005])

    real = graph_set("protein-test")
    rewired = tmp_path / "rewired.s6"
    with rewired.open("wb") as out:
        for seed, graph in enumerate(nx.read_graph6(real)):
            nx.double_edge_swap(graph, graph.number_of_edges(), 10**6, seed)
            out.write(nx.to_sparse6_bytes(graph))
    real_scores, rewired_scores = (
        running.json("score", "protein", "--graphs", path, "--seed", 1)["scores"]
        for path in [real, rewired]
    )
    for field in ["log_likelihood", "log_likelihood_per_node"]:
        auc = np.greater.outer(
            [score[field] for score in real_scores], [score[field] for score in rewired_scores]
        ).mean()
        print(f"AUC by {field}: {auc:.4f}")
        assert auc >= 0.95
