"""Imported GraphRNN models against the paper's equations, under the published layers' names."""

import itertools
import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest
import scipy.stats
import torch
from torch import nn

from graphkiln import weights


def perceptron(inputs, hidden, outputs):
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Paper:
    """Each node after the first draws a row of links to those before it. An empty row ends."""

    def __init__(self, variant, window, layers, width, seed=0):
        torch.manual_seed(seed)
        self.window, self.variant = window, variant
        self.graph = nn.ModuleDict(
            {"input": nn.Linear(window, width // 2), "rnn": nn.GRU(width // 2, width, layers)}
        )
        if variant == "mlp":
            self.edge = nn.ModuleDict({"deterministic_output": perceptron(width, 9, window)})
        else:
            self.graph["output"] = perceptron(width, width // 2, 16)
            self.edge = nn.ModuleDict(
                {
                    "input": nn.Linear(1, 8),
                    "rnn": nn.GRU(8, 16, layers),
                    "output": perceptron(16, 8, 1),
                }
            )
        # As initialised, the networks all but ignore their inputs.
        for parameter in [*self.graph.parameters(), *self.edge.parameters()]:
            parameter.requires_grad_(False).mul_(2.5)

    def weights(self):
        return weights.from_graphrnn(self.graph.state_dict(), self.edge.state_dict(), max_nodes=12)

    def log_probability(self, edges, nodes):
        """Of exactly this adjacency matrix."""
        rows = torch.zeros(nodes, self.window)
        for earlier, later in map(sorted, edges):
            if later - earlier > self.window:
                return -math.inf
            rows[later - 1, later - earlier - 1] = 1
        previous = torch.cat([torch.ones(1, self.window), rows[:-1]])
        states, _ = self.graph.rnn(self.graph.input(previous).relu())
        if self.variant == "mlp":
            odds = self.edge.deterministic_output(states)
        else:
            start = torch.zeros(self.edge.rnn.num_layers, nodes, 16)
            start[0] = self.graph.output(states)
            before = torch.cat([torch.ones(1, nodes), rows.T[:-1]]).unsqueeze(2)
            along, _ = self.edge.rnn(self.edge.input(before).relu(), start)
            odds = self.edge.output(along).squeeze(2).T
        return nn.functional.logsigmoid(odds.double() * (2 * rows - 1)).tril().sum().item()


def breadth_first_matrices(graph):
    for order in itertools.permutations(graph):
        edges = nx.relabel_nodes(graph, dict(zip(order, itertools.count()))).edges
        matrix = nx.Graph(edges)
        parents = [min(matrix[node]) for node in range(1, len(graph))]
        if parents == sorted(parents) and all(p <= at for at, p in enumerate(parents)):
            yield frozenset(tuple(sorted(edge)) for edge in edges)


@pytest.mark.parametrize(
    "shape", [("rnn", 40, 4, 128), ("mlp", 40, 4, 128), ("rnn", 3, 1, 10)], ids=str
)
def test_scores_are_the_papers(kiln, publish, shape):
    paper = Paper(*shape)
    graphs = [nx.path_graph(2), nx.cycle_graph(5), nx.bull_graph(), nx.complete_graph(4)]
    scores = kiln.score(publish("scored", paper.weights()), graphs, orders=400, seed=1)
    for graph, score in zip(graphs, scores.log_likelihood, strict=True):
        matrices = set(breadth_first_matrices(graph))
        terms = [paper.log_probability(edges, len(graph)) for edges in matrices]
        assert score == pytest.approx(np.logaddexp.reduce(terms), abs=1e-4)


@pytest.mark.parametrize("variant", ["rnn", "mlp"])
def test_samples_have_the_papers_distribution(kiln, publish, variant):
    paper = Paper(variant, window=3, layers=2, width=12, seed=3)
    model = publish("sampled", paper.weights())
    samples = kiln.generate(model, 4000, seed=1, max_nodes=6, into=lambda graph: graph)
    seen = Counter(
        frozenset(map(tuple, np.sort(g.edges).tolist())) for g in samples if g.node_count < 5
    )

    # Every matrix of up to 4 nodes, breadth-first or not, whose rows aren't empty.
    expected = {}
    for nodes in range(1, 5):
        pairs = list(itertools.combinations(range(nodes), 2))
        for kept in itertools.product([False, True], repeat=len(pairs)):
            edges = frozenset(itertools.compress(pairs, kept))
            if len({later for _, later in edges}) == nodes - 1:
                expected[edges] = len(samples) * math.exp(paper.log_probability(edges, nodes))
    assert set(seen) <= set(expected)
    not_breadth_first = frozenset({(0, 1), (1, 2), (0, 3)})
    assert seen[not_breadth_first] > 0
    observed = [*(seen[edges] for edges in expected), len(samples) - seen.total()]
    rest = len(samples) - sum(expected.values())
    assert scipy.stats.chisquare(observed, [*expected.values(), rest]).pvalue > 0.001


def test_constraints_hold_for_an_import(kiln, publish):
    model = publish("constrained", Paper("rnn", 6, 1, 10).weights())
    trees = kiln.generate(model, 50, size=12, acyclic=True, connected=True, max_degree=3, seed=1)
    assert all(len(tree) == 12 and nx.is_tree(tree) for tree in trees)
    assert max(degree for tree in trees for _, degree in tree.degree) == 3


def test_other_networks_are_refused():
    paper = Paper("rnn", 3, 1, 10)
    graph, edge = paper.graph.state_dict(), paper.edge.state_dict()
    with pytest.raises(ValueError, match="swapped"):
        weights.from_graphrnn(edge, graph, max_nodes=9)
    with pytest.raises(ValueError, match=r"output has no 'input.weight'"):
        weights.from_graphrnn(graph, {"encode_11.weight": torch.ones(1, 1)}, max_nodes=9)
    with pytest.raises(ValueError, match="published networks lack"):
        weights.from_graphrnn(graph | {"norm.weight": torch.ones(1)}, edge, max_nodes=9)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda file: file.arrays.pop(), "row_bias is missing"),
        (lambda file: file.arrays.append(file.arrays[0]), "step_input_weight comes twice"),
        (lambda file: file.arrays.add(name="more", shape=[1], values=[1]), "the network has only"),
        (lambda file: file.arrays[0].values.pop(), r"shape is \[5, 3\], and it has 14 values"),
        (lambda file: file.arrays[0].shape.reverse(), "step_input_weight is 3 x 5"),
        (lambda file: file.arrays[1].values.__setitem__(0, math.nan), "isn't finite"),
        (lambda file: file.manifest.ClearField("graphrnn"), "no family"),
        (lambda file: file.Clear(), "no whole file of weights"),
    ],
)
def test_a_damaged_file_publishes_nothing(publish, running, damage, complaint):
    file = Paper("mlp", 3, 1, 10).weights()
    damage(file)
    with pytest.raises(RuntimeError, match=f"model.weights: .*{complaint}"):
        publish("damaged", file)
    assert not (running.store / "models" / "damaged").exists()
