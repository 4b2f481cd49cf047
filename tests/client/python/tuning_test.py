import networkx as nx
import numpy as np
import pytest

import graphkiln
from graphkiln._tuning import _fingerprint


@pytest.fixture(scope="module")
def base(kiln):
    graphs = [nx.gnp_random_graph(12, 0.3, seed=seed) for seed in range(200)]
    return kiln.train("graphrnn", "gnp", graphs, steps=60, seed=1, threads=1)


def leaves(graph):
    return sum(degree == 1 for _, degree in graph.degree) if nx.is_connected(graph) else None


def test_the_loop_raises_any_function_and_leaves_one_version(kiln, base):
    tuning = kiln.tune("leafy", base, leaves, rounds=3, count=500, steps=60, seed=1, threads=1)
    before = tuning.history.loc[0]
    assert before["valid"] < 0.9
    scores = [leaves(graph) for graph in kiln.generate("leafy", 300, seed=2)]
    assert np.mean([score for score in scores if score is not None]) > before["p95"]
    left = [f"{model.name}@{model.version}" for model in kiln.models() if model.name == "leafy"]
    assert left == [tuning.model]


def test_it_minimizes_and_stops_when_diversity_goes(kiln, base):
    options = {
        "rounds": 20,
        "count": 200,
        "steps": 60,
        "seed": 1,
        "threads": 1,
        "reward_focus": 0.1,
    }
    tuning = kiln.tune("sparse", base, nx.number_of_edges, minimize=True, diversity=0.9, **options)
    history = tuning.history
    assert tuning.round < len(history) - 1 < 20
    assert history["mean"][tuning.round] < history["p5"][0]
    assert history["unique"].iloc[-1] < 0.9 * history["unique"][0]


def test_an_objective_that_tells_nothing_is_refused(kiln, base):
    with pytest.raises(graphkiln.FailedPreconditionError, match="none scores better"):
        kiln.tune("flat", base, lambda graph: 1, count=20)
    with pytest.raises(TypeError, match="must give a number or None"):
        kiln.tune("flat", base, nx.clustering, count=20)


def test_copies_are_found_whatever_the_order_of_their_nodes():
    def path(labels, directed=False):
        edges = np.array([[0, 1], [1, 2]])
        return _fingerprint(graphkiln.Graph(3, edges, labels=list(labels), directed=directed))

    assert path("CCO") == path("OCC") != path("COC")
    assert path("CCO", directed=True) != path("OCC", directed=True)
