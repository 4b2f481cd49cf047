"""Sets as JSON and as folders, and a network as tables, read back by other libraries."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy

from tests.client.formats.interchange_test import TEXT, assert_same, inspect, needs_data, run
from tests.support.harness import DATA

READ_TABLE = {
    "csv": lambda path: pd.read_csv(path, dtype={"id": str, "source": str, "target": str}),
    "parquet": pd.read_parquet,
}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(*graphs):
    Path("given.json").write_text(json.dumps(list(map(nx.node_link_data, graphs))))
    return "given.json"


def convert(*arguments):
    result = run("convert", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stderr


def refusal(*arguments):
    result = run("convert", *arguments)
    assert result.returncode == 1
    return result.stderr


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def molecule(size, kind=nx.Graph):
    graph = kind(label=str(-size))
    for node in range(size):
        graph.add_node(node, label=str(node % 2), features=[node, 0.1])
    nx.add_path(graph, range(size - 1), label="3")
    graph.add_edge(0, 0, label="4")
    return graph


def test_json_is_one_graph_or_a_list(tmp_path):
    graphs = [molecule(size) for size in (3, 4, 5)]
    convert(save(graphs[0]), "one.json")
    assert_same(nx.node_link_graph(json.loads((tmp_path / "one.json").read_text())), graphs[0])
    convert(save(*graphs), "all.json")
    for data, graph in zip(json.loads((tmp_path / "all.json").read_text()), graphs, strict=True):
        assert_same(nx.node_link_graph(data), graph)


def test_a_folder_has_a_file_for_each_graph_in_order(tmp_path):
    graphs = [nx.path_graph(size) for size in range(2, 14)]
    assert "FOLDER/ with --format graphml" in refusal(save(*graphs), "set.graphml")
    convert("given.json", "set/", "--format", "graphml")
    for path, graph in zip(sorted((tmp_path / "set").iterdir()), graphs, strict=True):
        assert_same(nx.read_graphml(path, node_type=int), graph)
    assert inspect("set")["fingerprint"] == inspect("given.json")["fingerprint"]


def test_a_folder_appears_whole_and_replaces_only_an_empty_one(tmp_path):
    (tmp_path / "set").mkdir()
    given = save(nx.path_graph(2), molecule(3))
    assert "graph 1 has self-loops" in refusal(given, "set", "--format=g6")
    assert names_in(tmp_path) == ["given.json", "set"]
    assert names_in(tmp_path / "set") == []
    convert("given.json", "set", "--format=json")
    for taken in "set/", "given.json/", ".":
        assert "can't write" in refusal("given.json", taken, "--format=json")
    assert names_in(tmp_path / "set") == ["000000.json", "000001.json"]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_tu(tmp_path, kind):
    graphs = [molecule(size, kind) for size in (3, 4)]
    convert(save(*graphs), "SET/")
    assert inspect("SET")["fingerprint"] == inspect("given.json")["fingerprint"]

    def table(name):
        return np.loadtxt(tmp_path / "SET" / f"SET_{name}.txt", delimiter=",").tolist()

    whole = nx.disjoint_union_all(graphs).to_directed()
    edges = zip(table("A"), table("edge_labels"), strict=True)
    assert {(a - 1, b - 1, f"{c:g}") for (a, b), c in edges} == set(whole.edges(data="label"))
    assert table("graph_indicator") == [1, 1, 1, 2, 2, 2, 2]
    assert table("graph_labels") == [-3, -4]
    assert table("node_labels") == [0, 1, 0, 0, 1, 0, 1]
    assert table("node_attributes") == [row for _, row in whole.nodes(data="features")]


@pytest.mark.parametrize(
    ("graphs", "cause"),
    [
        ([nx.Graph()], "a graph with no nodes"),
        ([nx.Graph([(0, 1)], label="007")], 'the label "007"'),
        ([nx.Graph([(0, 1, {"weight": 2})])], "edge weights"),
        ([molecule(3), nx.path_graph(2)], "node labels that are missing"),
        ([nx.Graph([(0, 1)]), nx.DiGraph([(0, 1)])], "a mix of directed"),
        ([nx.DiGraph([(0, 1), (1, 0)])], "direction where every edge"),
    ],
)
def test_tu_refuses_what_it_would_change(tmp_path, graphs, cause):
    message = refusal(save(*graphs), "SET", "--format=tu")
    assert cause in message
    assert ".jsonl" in message
    assert names_in(tmp_path) == ["given.json"]


@pytest.mark.parametrize("ending", READ_TABLE)
def test_a_network_as_tables(ending):
    graph = nx.Graph([("007", "7", {"weight": 0.5})])
    graph.add_node("007", label=["a", TEXT], features=[1, 0.25])
    graph.add_node("7", features=[2, 0])
    graph.add_node(TEXT, label="a", features=[3, -1])
    edges, nodes, features = (f"{name}.{ending}" for name in ("edges", "nodes", "features"))
    convert(save(graph), edges, "--out-nodes", nodes, "--out-features", features)

    def rows(path):
        return READ_TABLE[ending](path).fillna("").to_numpy().tolist()

    assert rows(edges) == [["007", "7", 0.5]]
    assert rows(nodes) == [["007", "a"], ["007", TEXT], ["7", ""], [TEXT, "a"]]
    assert rows(features) == [["007", 1, 0.25], ["7", 2, 0], [TEXT, 3, -1]]
    assert inspect("--edges", edges, "--nodes", nodes, "--features", features)["nodes"] == 3


def test_a_matrix_has_its_rows_in_the_order_of_the_ids(tmp_path):
    graph = nx.Graph([(2, 0), (0, 1)])
    nx.set_node_attributes(graph, {node: [node, 9] for node in graph}, "features")
    for name, read in ("x.npy", np.load), ("x.mtx", scipy.io.mmread):
        convert(save(graph), "edges.csv", "--out-features", name)
        assert read(name).tolist() == [[0, 9], [1, 9], [2, 9]]

    named = save(nx.relabel_nodes(graph, {1: "b"}))
    assert 'a node is "b"; use .csv' in refusal(named, "no.csv", "--out-features", "no.npy")
    assert not (tmp_path / "no.csv").exists()
    # Where the edges' file numbers the nodes by position, so does the matrix.
    assert "by position" in convert(named, "edges.mtx", "--out-features", "x.npy")
    assert np.load("x.npy")[:, 0].tolist() == [2, 0, 1]


def test_splits_and_sparse_features_go_only_to_tables(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\n0,1\n")
    (tmp_path / "nodes.csv").write_text("id,label,split\n0,a,train\n1,b,val\n2,a,none\n")
    matrix = np.array([[0, 2], [0, 0], [3, 0]])
    scipy.io.mmwrite("x.mtx", scipy.sparse.coo_array(matrix))
    given = ["--nodes", "nodes.csv", "--features", "x.mtx"]
    assert "use --out-nodes and --out-features" in refusal("edges.csv", "all.jsonl", *given)

    for name, read in {
        "y.mtx": lambda path: scipy.io.mmread(path, spmatrix=False).toarray(),
        "y.npy": np.load,
        "y.parquet": lambda path: pd.read_parquet(path).set_index("id"),
    }.items():
        convert("edges.csv", "e.txt", *given, "--out-nodes", "n.csv", "--out-features", name)
        assert np.array_equal(read(name), matrix)
    assert (tmp_path / "n.csv").read_text() == (tmp_path / "nodes.csv").read_text()


@needs_data
def test_mutag_survives_as_tu():
    convert(DATA / "MUTAG", "COPY/")
    assert inspect("COPY") == inspect(DATA / "MUTAG") | {"notes": ""}
