"""Goals, rewards, subgraphs and label statistics, through the command and a real server."""

import json

import networkx as nx
import pytest

from tests.support.harness import server


@pytest.fixture(scope="module")
def running():
    with server() as started:
        yield started


def write(path, graphs):
    path.write_text("".join(json.dumps(nx.node_link_data(graph)) + "\n" for graph in graphs))
    return path


def test_a_goal_needs_no_data_and_is_reported(running):
    goal = ["--from", "community", "--target", "triangles=1000", "--steps", 100, "--seed", 1]
    job = running.json("train", "graphrnn", "tuned", *goal)
    assert any(note.startswith("triangles went from") for note in job["notes"])
    report = running.json("models", "show", "tuned")["manifest"]["graphrnn"]["goal"]
    triangles = report["objectives"][0]
    assert triangles["before"]["mean"] > 1500
    assert triangles["after"]["mean"] == pytest.approx(1000, rel=0.2)
    with pytest.raises(RuntimeError, match="--from"):
        running.run("train", "graphrnn", "tuned", "--maximize", "diameter")


def test_a_network_keeps_its_labels_and_direction(running, tmp_path):
    network = nx.gn_graph(300, seed=1)
    nx.set_node_attributes(
        network, {n: "hub" if d > 2 else "leaf" for n, d in network.degree}, "label"
    )
    edges = write(tmp_path / "network.json", [network])
    job = running.json("train", "graphrnn", "parts", "--edges", edges, "--steps", 20, "--seed", 1)
    assert any("random-walk subgraphs" in note for note in job["notes"])
    sample = nx.node_link_graph(json.loads(running.run("generate", "parts", "--format", "jsonl")))
    assert sample.is_directed()
    assert set(nx.get_node_attributes(sample, "label").values()) == {"hub", "leaf"}


def test_novelty_respects_labels(running, tmp_path):
    def path(labels):
        graph = nx.path_graph(3)
        nx.set_node_attributes(graph, dict(enumerate(labels)), "label")
        return graph

    known = write(tmp_path / "known.jsonl", [path("aab"), path("bba")] * 5)
    running.run("train", "graphrnn", "paths", "--graphs", known, "--steps", 2, "--seed", 1)
    samples = tmp_path / "samples.jsonl"
    running.run("generate", "paths", "--count", 200, "--novel", "--seed", 1, "--out", samples)
    assert running.json("evaluate", "--reference", known, "--generated", samples)["novel"] == 1
    graphs = [nx.node_link_graph(json.loads(line)) for line in samples.read_text().splitlines()]
    assert any(nx.is_isomorphic(graph, nx.path_graph(3)) for graph in graphs)


def test_label_and_direction_figures_agree_with_networkx(running, tmp_path):
    sets = {}
    for name, density in [("reference", 0.2), ("generated", 0.6)]:
        graph = sets[name] = nx.gnp_random_graph(20, density, seed=1, directed=True)
        labels = {node: "<b>" if node < 20 * density else "plain" for node in graph}
        nx.set_node_attributes(graph, labels, "label")
    flags = [
        arg
        for name in sets
        for arg in (f"--{name}", write(tmp_path / f"{name}.json", [sets[name]]))
    ]

    result = running.json("evaluate", *flags)
    assert result["node_labels"]["total_variation"] == pytest.approx(0.4)
    for name, graph in sets.items():
        assert result[name]["reciprocity"] == pytest.approx(nx.reciprocity(graph))
        mixing = nx.attribute_mixing_dict(graph, "label", normalized=True)
        for share in result["linked_labels"]["shares"]:
            source, target = share["labels"]
            assert share[name] == pytest.approx(mixing[source].get(target, 0))

    report = tmp_path / "report.html"
    assert "<b> -> plain" in running.run("evaluate", *flags, "--report", report)
    assert "&lt;b&gt;" in report.read_text()
    assert "<b>" not in report.read_text()
