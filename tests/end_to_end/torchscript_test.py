"""Stock PyTorch opens our checkpoints, and the server runs a module that it has never seen."""

import json

import networkx as nx
import pytest
import torch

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
    folder = running.store / "models" / "path" / "1"
    folder.mkdir(parents=True)
    files = {"manifest.json": json.dumps(manifest)}
    torch.jit.script(PathOfSix()).save(str(folder / "model.pt"), _extra_files=files)

    running.run("generate", "path", "--count", 20, "--out", tmp_path / "paths.g6")
    for graph in nx.read_graph6(tmp_path / "paths.g6"):
        assert nx.is_isomorphic(graph, nx.path_graph(6))
