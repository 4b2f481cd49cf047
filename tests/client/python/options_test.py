from datetime import timedelta

import networkx as nx
import numpy as np
import pytest

from graphkiln._options import set_options
from graphkiln.v1.graph_service_pb2 import GenerateGraphsRequest, TrainRequest
from graphkiln.v1.job_pb2 import Job


def training(family, **options):
    request = TrainRequest(**{family: {}})
    set_options(request, options)
    return request


def test_options_find_their_messages():
    base = Job(model="base", model_version=3)
    request = training("graphrnn", head="mlp", seed=0, from_=base, steps=None, target={"a": 2})
    assert request == TrainRequest(
        options={"seed": 0, "from": "base@3"}, graphrnn={"head": "HEAD_MLP", "target": ["a=2"]}
    )
    assert training("graphgan", dim=np.int64(8), rounds=2).graphgan.node2vec.dim == 8
    assert training("gcn", fan_out=5).gcn.fan_out == [5]
    assert training("gcn", fan_out=np.array([5, 2])).gcn.fan_out == [5, 2]


@pytest.mark.parametrize("budget", [90, 90.0, "90s", "1m30s", "1.5m", timedelta(seconds=90)])
def test_a_duration_has_several_forms(budget):
    assert training("gcn", time_budget=budget).options.time_budget.seconds == 90


def test_maps_and_graphs_are_options_too():
    request = GenerateGraphsRequest()
    set_options(request, {"valence": {"C": 4, 7: 0}, "start": nx.path_graph(2), "label": 1})
    assert dict(request.options.valence) == {"C": 4, "7": 0}
    assert (request.options.start.edges, request.options.label) == ([0, 1], "1")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"step": 3}, "no option 'step'; did you mean steps"),
        ({"aggregator": "mean"}, "no option 'aggregator'"),
        ({"head": "gru"}, "head is 'gru', but must be one of frontier, rnn, mlp"),
        ({"steps": 0}, "leave it out for the default"),
        ({"steps": -1}, "a whole number from 0"),
        ({"steps": 1.5}, "a whole number"),
        ({"learning_rate": float("nan")}, "a finite number"),
        ({"ignore_labels": "no"}, "True or False"),
        ({"time_budget": "soon"}, "a duration above zero"),
    ],
)
def test_a_bad_option_is_explained(options, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        training("graphrnn", **options)
