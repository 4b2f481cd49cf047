"""Checkpoints of the code that was published with the GraphRNN paper."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any

import numpy as np

from graphkiln._readers import to_numpy
from graphkiln.v1.graphrnn_pb2 import GraphRnnManifest, GraphRnnOptions
from graphkiln.v1.model_pb2 import Manifest
from graphkiln.v1.weights_pb2 import ModelWeights
from graphkiln.weights._file import pack


class _StateDict:
    """Hands out each array once, so that those left over can be refused."""

    def __init__(self, name: str, source: Any) -> None:
        state = source.state_dict() if hasattr(source, "state_dict") else source
        if not isinstance(state, Mapping):
            raise TypeError(f"{name} must be a state dict, as torch.load gives, or a module")
        self._name = name
        self.left = {key: np.asarray(to_numpy(value), np.float32) for key, value in state.items()}

    def take(self, key: str) -> Any:
        if key not in self.left:
            raise ValueError(
                f"{self._name} has no {key!r}; give the graph-level network first, and then the "
                "output network of GraphRNN_RNN or GraphRNN_MLP"
            )
        return self.left.pop(key)

    def linear(self, theirs: str, ours: str) -> dict[str, Any]:
        return {f"{ours}_{part}": self.take(f"{theirs}.{part}") for part in ("weight", "bias")}

    def gru(self, ours: str) -> dict[str, Any]:
        further = takewhile(lambda layer: f"rnn.weight_ih_l{layer}" in self.left, count(1))
        return {
            f"{ours}_{layer}_{side}_{part}": self.take(f"rnn.{part}_{side[0]}h_l{layer}")
            for layer in [0, *further]
            for side in ("input", "hidden")
            for part in ("weight", "bias")
        }

    def finish(self) -> None:
        if self.left:
            raise ValueError(
                f"{self._name} has {next(iter(self.left))!r}, which the published networks lack"
            )


def from_graphrnn(rnn: Any, output: Any, *, max_nodes: int) -> ModelWeights:
    """Takes a GraphRNN_RNN or GraphRNN_MLP model of any size. This needs no PyTorch.

    Args:
        rnn: The graph-level state dict, from the file with "lstm" in its name.
        output: The edge-level one, from the file with "output" in its name.
        max_nodes: The size of the largest training graph, which the code calls max_num_node.
    """
    if max_nodes < 1:
        raise ValueError(f"max_nodes is {max_nodes}, but must be the largest training graph's size")
    graph, edge = _StateDict("rnn", rnn), _StateDict("output", output)
    arrays = graph.linear("input", "step_input") | graph.gru("graph_gru")
    if "deterministic_output.0.weight" in edge.left:
        arrays |= edge.linear("deterministic_output.0", "row_hidden")
        arrays |= edge.linear("deterministic_output.2", "row")
    else:
        arrays |= edge.linear("input", "link_input") | edge.gru("edge_gru")
        arrays |= edge.linear("output.0", "link_hidden") | edge.linear("output.2", "link_output")
        arrays |= graph.linear("output.0", "row_hidden") | graph.linear("output.2", "row")
        if arrays["link_input_weight"].shape[1] != 1:
            raise ValueError("output reads more than one edge at a time; are the two swapped?")
    graph.finish()
    edge.finish()
    options = GraphRnnOptions(window=arrays["step_input_weight"].shape[1])
    manifest = Manifest(graphrnn=GraphRnnManifest(options=options))
    manifest.data.max_nodes = max_nodes
    return pack(manifest, arrays)
