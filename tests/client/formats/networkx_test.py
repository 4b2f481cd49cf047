"""NetworkX reads what the command writes, and the command reads what NetworkX writes."""

import json
import random
import subprocess
from xml.etree import ElementTree

import networkx as nx
import pytest

from tests.support.harness import BUILD

COMMAND = BUILD / "bin" / "graphkiln"

WRITERS = {
    "g6": nx.to_graph6_bytes,
    "s6": nx.to_sparse6_bytes,
    "jsonl": lambda graph: json.dumps(nx.node_link_data(graph)).encode() + b"\n",
}
READERS = {
    "g6": nx.from_graph6_bytes,
    "s6": nx.from_sparse6_bytes,
    "jsonl": lambda line: nx.node_link_graph(json.loads(line)),
}


def convert(folder, graphs, source, target):
    given, written = folder / f"in.{source}", folder / f"out.{target}"
    given.write_bytes(b"".join(map(WRITERS[source], graphs)))
    subprocess.run([COMMAND, "convert", given, written], check=True)
    return written


def assert_survive(folder, graphs, source, target):
    lines = convert(folder, graphs, source, target).read_bytes().splitlines()
    for graph, copy in zip(graphs, map(READERS[target], lines), strict=True):
        assert type(copy) is type(graph)
        assert nx.utils.graphs_equal(copy, graph)


@pytest.mark.parametrize("target", READERS)
@pytest.mark.parametrize("source", WRITERS)
def test_random_graphs(tmp_path, source, target):
    chance = random.Random(1)
    # Sparse6 pads specially at powers of two, and node counts take more characters from 63.
    sizes = [*range(1, 18)] * 20 + [32, 62, 63, 64, 65, 128]
    graphs = [nx.gnp_random_graph(n, chance.random() ** 2, chance) for n in sizes]
    if "g6" not in (source, target):
        for graph in graphs[::3]:
            graph.add_edge(*[chance.randrange(len(graph))] * 2)
    assert_survive(tmp_path, graphs, source, target)


def test_labels_stay_text(tmp_path):
    text = '</text><script>"&\\\n\x01é'
    graph = nx.DiGraph(label=text, cut_short=True)
    graph.add_nodes_from([text, "007", "7"], label=text)
    graph.add_edges_from([(text, "007"), ("007", text), ("7", "7")], weight=0.1, label="x")
    assert_survive(tmp_path, [graph], "jsonl", "jsonl")

    sheet = ElementTree.parse(convert(tmp_path, [graph], "jsonl", "svg")).getroot()
    assert '</text><script>"&' in "".join(sheet.itertext())
    assert sheet.find(".//{*}script") is None
