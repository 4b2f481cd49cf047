"""Imported PyG models give what PyG gives, and those that wouldn't are refused."""

import numpy as np
import pytest
import torch
from torch import nn
from torch_geometric.data import Data
from torch_geometric.nn import GCN, GATConv, GCNConv, GraphSAGE, SAGEConv
from torch_geometric.utils import coalesce, to_undirected

from graphkiln import weights

WIDTH = 7


def network(directed=False):
    """It has loops and isolated nodes."""
    torch.manual_seed(1)
    edges, edge_weight = coalesce(torch.randint(180, (2, 700)), torch.rand(700) + 0.1)
    if not directed:
        edges, edge_weight = to_undirected(edges, edge_weight)
    return Data(torch.randn(200, WIDTH), edges, edge_weight=edge_weight)


class Stack(nn.Module):
    """A model as PyG's tutorials write one, with its layers declared out of order."""

    def __init__(self, first, second, between=torch.relu, end=lambda x: x):
        super().__init__()
        self.second, self.first, self.between, self.end = second, first, between, end

    def forward(self, data):
        x = self.between(self.first(data.x, data.edge_index))
        x = nn.functional.dropout(x, training=self.training)
        return self.end(self.second(x, data.edge_index))


def run(model, data, **options):
    """After one pass in training mode, which sets lazy weights and batch statistics."""
    weighted = [data.edge_weight] if options.get("edge_weights") else []
    arguments = [data] if isinstance(model, Stack) else [data.x, data.edge_index, *weighted]
    model.train()(*arguments)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
        return model.eval()(*arguments)


@pytest.mark.parametrize(
    ("make", "directed", "options"),
    [
        (lambda: GraphSAGE(-1, 32, 3, 5, dropout=0.5, norm="batch_norm"), False, {}),
        (lambda: GCN(WIDTH, 16, 2, cached=True), False, {}),
        (lambda: Stack(GCNConv(WIDTH, 8), GCNConv(8, 4), end=nn.functional.normalize), False, {}),
        (lambda: GCN(WIDTH, 16, 2), True, {"edge_weights": True}),
        (
            lambda: Stack(
                SAGEConv(WIDTH, 9, bias=False), SAGEConv(9, 4, root_weight=False), end=nn.ReLU(True)
            ),
            True,
            {},
        ),
    ],
)
def test_embeddings_match(kiln, publish, make, directed, options):
    model, data = make(), network(directed)
    expected = run(model, data, **options)
    name = publish("embeds", weights.from_pyg(model, **options))
    np.testing.assert_allclose(kiln.embed(name, data), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("end", "options", "probabilities"),
    [
        (nn.LogSoftmax(1), {}, torch.exp),
        (nn.Sequential(nn.ReLU(), nn.Linear(3, 2)), {"labels": ["no", "yes"]}, nn.Softmax(1)),
        (nn.Identity(), {"labels": "abc", "multi_label": True}, torch.sigmoid),
    ],
)
def test_probabilities_match(kiln, publish, end, options, probabilities):
    model, data = Stack(GCNConv(WIDTH, 16), GCNConv(16, 3), end=end), network()
    expected = probabilities(run(model, data))
    predictions = kiln.classify(publish("classifies", weights.from_pyg(model, **options)), data)
    assert predictions.classes == list(options.get("labels", range(3)))
    np.testing.assert_allclose(predictions.probabilities, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: GraphSAGE(WIDTH, 8, 2, aggr="max"), "convs.0 computes what"),
        (lambda: GraphSAGE(WIDTH, 8, 2, normalize=True), "convs.0 computes what"),
        (lambda: GraphSAGE(WIDTH, 8, 2, project=True), "convs.0 computes what"),
        (lambda: GraphSAGE(WIDTH, 8, 2, flow="target_to_source"), "convs.0 computes what"),
        (lambda: GCN(WIDTH, 8, 2, add_self_loops=False), "convs.0 computes what"),
        (lambda: GCN(WIDTH, 8, 2, act="elu"), "there must be a ReLU"),
        (lambda: GCN(WIDTH, 8, 2, act="relu6"), "there must be a ReLU"),
        (lambda: GCN(WIDTH, 8, 2, act=None), "there must be a ReLU"),
        (lambda: GCN(WIDTH, 8, 2, norm="layer_norm"), "there must be a ReLU"),
        (lambda: GCN(WIDTH, 8, 2, norm="batch_norm", act_first=True), "straight after a layer"),
        (lambda: GCN(WIDTH, 8, 2, 3, jk="cat"), "there must be a ReLU"),
        (lambda: GCN(-1, 8, 2), "lazy layers"),
        (lambda: Stack(GCNConv(WIDTH, 8), SAGEConv(8, 2)), "mixes"),
        (lambda: Stack(GCNConv(WIDTH, 8), GATConv(8, 2)), "second is a GATConv"),
        (lambda: Stack(GCNConv(WIDTH, 8), GCNConv(8, 2), end=torch.tanh), "after second"),
        (lambda: Stack(GCNConv(WIDTH, 8), GCNConv(8, 2), end=nn.Linear(2, 2)), "give labels"),
        (lambda: Stack(GCNConv(WIDTH, 8), GCNConv(8, 1), end=torch.sigmoid), "at least two"),
        (lambda: nn.Linear(2, 2), "must have SAGEConv or GCNConv"),
    ],
)
def test_what_the_server_would_not_match_is_refused(make, complaint):
    with pytest.raises(ValueError, match=complaint):
        weights.from_pyg(make())
