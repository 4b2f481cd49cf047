"""Runs a PyG model on a small graph, to see what its `forward` really does."""

import copy
import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

_NODES = 48


@dataclass(frozen=True)
class Step:
    """One call of a layer."""

    name: str
    layer: Any
    input: Matrix
    output: Matrix


@dataclass(frozen=True)
class Trace:
    weights: Matrix
    """The graph, with a row for each target and a column for each source."""
    features: Matrix
    steps: list[Step]
    result: Matrix


def _copy_of(tensor: Any) -> Matrix:
    return np.array(tensor.detach().numpy(), np.float64)


def _graph(width: int) -> tuple[Matrix, Matrix]:
    """It has one-way edges, loops, a hub, an isolated node, and features of every size."""
    random = np.random.default_rng(0)
    edges = random.random((_NODES, _NODES)) < 0.05
    edges[0], edges[2, 2] = True, True
    edges[1] = edges[:, 1] = False
    features = random.normal(size=(_NODES, width)) * np.geomspace(0.1, 100, _NODES)[:, None]
    return edges * random.uniform(0.5, 2, edges.shape), features


def trace(model: Any, edge_weights: bool) -> Trace:
    """Records each call of a layer with weights, in a copy of the model in evaluation mode."""
    import torch
    from torch_geometric.data import Data
    from torch_geometric.nn import GCNConv, Linear, MessagePassing, SAGEConv

    if not isinstance(model, torch.nn.Module):
        raise TypeError(f"model is a {type(model).__name__}, but must be the module itself")
    if any(map(torch.nn.parameter.is_lazy, model.parameters())):
        raise ValueError("the model's lazy layers have no weights yet; train it, or load them")
    model = copy.deepcopy(model).to("cpu", torch.float32).eval()
    steps = []

    def watch(name: str, layer: Any) -> None:
        def record(_: Any, arguments: Any, keywords: Any, output: Any) -> None:
            first = arguments[0] if arguments else keywords["x"]
            steps.append(Step(name or "the model", layer, _copy_of(first), _copy_of(output)))

        if isinstance(layer, MessagePassing) and not isinstance(layer, SAGEConv | GCNConv):
            raise ValueError(f"{name} is a {type(layer).__name__}, not a SAGEConv or a GCNConv")
        if isinstance(layer, GCNConv):
            layer._cached_edge_index = None  # That of the training graph.
        if isinstance(layer, MessagePassing | Linear | torch.nn.Linear | torch.nn.BatchNorm1d):
            layer.register_forward_hook(record, with_kwargs=True)
        else:
            for child, inner in layer.named_children():
                watch(f"{name}.{child}".lstrip("."), inner)

    watch("", model)
    convolutions = [m for m in model.modules() if isinstance(m, SAGEConv | GCNConv)]
    widths = [(c.lin if isinstance(c, GCNConv) else c.lin_l).weight.shape[1] for c in convolutions]
    failure = None
    # The layer that is declared first isn't always the first to run.
    for width in dict.fromkeys(widths):
        weights, features = _graph(width)
        targets, sources = np.nonzero(weights)
        inputs = {
            "x": torch.tensor(features, dtype=torch.float32),
            "edge_index": torch.tensor(np.stack([sources, targets])),
        }
        if edge_weights:
            inputs["edge_weight"] = torch.tensor(weights[targets, sources], dtype=torch.float32)
        takes_data = len(inspect.signature(model.forward).parameters) == 1
        steps.clear()
        try:
            with torch.no_grad():
                result = model(Data(**inputs)) if takes_data else model(*inputs.values())
            return Trace(
                weights if edge_weights else np.sign(weights), features, steps, _copy_of(result)
            )
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            failure = failure or error
    raise ValueError(
        "the model must have SAGEConv or GCNConv layers, take a Data or (x, edge_index), with "
        "edge_weight next if edge_weights is set, and return one tensor"
    ) from failure
