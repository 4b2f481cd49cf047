"""Stock PyTorch opens our checkpoints, and the server runs a module that it has never seen."""

import json

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Data
from torch_geometric.nn import GraphConv

import graphkiln
from tests.support.harness import server


@pytest.fixture(scope="module")
def running():
    with server() as started:
        yield started


@pytest.mark.parametrize("head", ["frontier", "rnn", "mlp"])
def test_torch_jit_load_opens_a_trained_checkpoint(running, tmp_path, head):
    graphs = tmp_path / "wheels.g6"
    graphs.write_bytes(b"".join(nx.to_graph6_bytes(nx.wheel_graph(n)) for n in range(5, 9)))
    running.run("train", "graphrnn", head, "--graphs", graphs, "--head", head, "--steps", 2)
    running.run("models", "download", head, "--out", tmp_path / "model.pt")

    files = {"manifest.json": ""}
    module = torch.jit.load(tmp_path / "model.pt", _extra_files=files)
    assert json.loads(files["manifest.json"])["network"] == f"graphrnn/{head}"
    state = torch.zeros(2, int(module.state_size()))
    logits, row, state = module.step(torch.tensor([0, 1, 0]), torch.tensor([0, 2]), state)
    link_logits, _ = module.link(torch.zeros(2, 1, dtype=torch.long), row)
    assert logits.shape == (2, 3)
    assert link_logits.shape == (2, 1)
    assert state.abs().sum() > 0


def put_in_store(running, name, module, manifest):
    folder = running.store / "models" / name / "1"
    folder.mkdir(parents=True)
    files = {"manifest.json": json.dumps(manifest)}
    torch.jit.script(module).save(str(folder / "model.pt"), _extra_files=files)


class PathOfSix(torch.nn.Module):
    """Follows the method contract, with a counter for its state."""

    @torch.jit.export
    def state_size(self):
        return torch.tensor(1)

    @torch.jit.export
    def step(self, tokens, offsets, state):
        end = 99.0 * (state - 5.5).sign()
        return torch.cat([0 * end, 0 * end - 99, end], 1), state, state + 1

    @torch.jit.export
    def link(self, tokens, row):
        return torch.where(tokens == 0, 99.0, -99.0), row


def test_the_server_runs_a_module_written_in_python(running, tmp_path):
    manifest = {"format_version": 1, "graphrnn": {"options": {"head": "HEAD_MLP", "window": 4}}}
    put_in_store(running, "path", PathOfSix(), manifest)

    running.run("generate", "path", "--count", 20, "--out", tmp_path / "paths.g6")
    for graph in nx.read_graph6(tmp_path / "paths.g6"):
        assert nx.is_isomorphic(graph, nx.path_graph(6))


class SumThenMax(torch.nn.Module):
    """Follows the embedding contract with sums, maxima and tanh, which no built-in network has."""

    def __init__(self, first, second):
        super().__init__()
        self.first_own, self.first_others = as_torch(first.lin_root), as_torch(first.lin_rel)
        self.second_own, self.second_others = as_torch(second.lin_root), as_torch(second.lin_rel)
        self.head = torch.nn.Linear(second.out_channels, 3)

    @torch.jit.export
    def layer_0(self, x, neighbors, offsets, weights):
        total = torch.embedding_bag(x, neighbors, offsets[:-1], mode=0)[0]
        return torch.tanh(self.first_own(x[: len(total)]) + self.first_others(total))

    @torch.jit.export
    def layer_1(self, x, neighbors, offsets, weights):
        most = torch.embedding_bag(x, neighbors, offsets[:-1], mode=2)[0]
        return self.second_own(x[: len(most)]) + self.second_others(most)

    @torch.jit.export
    def classify(self, h):
        return self.head(h)


def as_torch(linear):
    copy = torch.nn.Linear(linear.in_channels, linear.out_channels, linear.bias is not None)
    copy.load_state_dict(linear.state_dict())
    return copy


@torch.no_grad()
def test_the_server_runs_an_embedding_module_written_in_python(running):
    torch.manual_seed(0)
    first, second = GraphConv(5, 8, aggr="add"), GraphConv(8, 4, aggr="max")
    module = SumThenMax(first, second)
    part = {"features": {"width": 5}, "layer_widths": [8, 4], "raw_vectors": True}
    part["label_names"] = ["a", "b", "c"]
    put_in_store(running, "own", module, {"format_version": 1, "graphsage": part})

    data = Data(torch.randn(300, 5), (torch.rand(300, 300) < 0.01).nonzero().T)
    expected = second(first(data.x, data.edge_index).tanh(), data.edge_index)
    with graphkiln.Client(running.address) as kiln:
        np.testing.assert_allclose(kiln.embed("own", data), expected, atol=1e-4)
        np.testing.assert_allclose(kiln.embed("own", data, ids=[7]), expected[7:8], atol=1e-4)
        probabilities = kiln.classify("own", data).probabilities
    np.testing.assert_allclose(probabilities, module.head(expected).softmax(1), atol=1e-4)
