"""PyG's GraphSAGE and GCN models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.special

from graphkiln._names import as_list, distinct_texts, label_text
from graphkiln._readers import to_numpy
from graphkiln.v1.graphsage_pb2 import AGGREGATOR_MEAN
from graphkiln.v1.model_pb2 import Manifest
from graphkiln.v1.weights_pb2 import ModelWeights
from graphkiln.weights._file import pack
from graphkiln.weights._trace import Matrix, Step, Trace, trace

_Functions = dict[str, Callable[[Matrix], Matrix]]

_BETWEEN: _Functions = {
    "nothing": lambda x: x,
    "relu": lambda x: x.clip(0),
}
_UNIT: _Functions = {
    "unit": lambda x: x / np.linalg.norm(x, axis=1, keepdims=True).clip(1e-12),
    "relu, unit": lambda x: _UNIT["unit"](x.clip(0)),
}
_PROBABILITIES: _Functions = {
    "softmax": lambda x: scipy.special.softmax(x, 1),
    "log_softmax": lambda x: scipy.special.log_softmax(x, 1),
    "sigmoid": scipy.special.expit,
}


@dataclass
class _Layer:
    name: str
    family: str
    """Empty for a linear layer."""
    weights: dict[str, Matrix]
    bias: Matrix
    input: Matrix
    output: Matrix


def _close(ours: Matrix, theirs: Matrix) -> bool:
    """Row by row, since the rows' sizes differ widely."""
    if ours.shape != theirs.shape:
        return False
    return bool((abs(ours - theirs) <= 1e-4 * (1 + abs(theirs).max(1, keepdims=True))).all())


def _which(functions: _Functions, before: Matrix, after: Matrix) -> str:
    """The name of the function that leads from one to the other, or the empty string."""
    return next((name for name, f in functions.items() if _close(f(before), after)), "")


def _mixing(family: str, graph: Matrix) -> Any:
    if family == "graphsage":
        return np.sign(graph) / np.sign(graph).sum(1, keepdims=True).clip(1)
    looped = graph + np.diag(np.diag(graph) == 0)
    scale = looped.sum(1) ** -0.5
    return scale[:, None] * looped * scale


def _read_layer(step: Step, graph: Matrix) -> _Layer:
    """Takes the weights, and checks that the server's formula gives the layer's output."""
    layer = step.layer
    if hasattr(layer, "lin_l"):
        family, bias, neighbors = "graphsage", layer.lin_l.bias, to_numpy(layer.lin_l.weight)
        own = to_numpy(layer.lin_r.weight) if layer.root_weight else np.zeros_like(neighbors)
        weights = {"neighbors": neighbors, "self": own}
    elif hasattr(layer, "lin"):
        family, bias, weights = "gcn", layer.bias, {"neighbors": to_numpy(layer.lin.weight)}
    else:
        family, bias, weights = "", layer.bias, {"self": to_numpy(layer.weight)}
    bias = np.zeros(step.output.shape[1]) if bias is None else to_numpy(bias)
    inputs = {"self": step.input}
    if family:
        inputs["neighbors"] = _mixing(family, graph) @ step.input
    if not _close(bias + sum(inputs[term] @ w.T for term, w in weights.items()), step.output):
        raise ValueError(
            f"{step.name} computes what the server's layers can't. A SAGEConv needs aggr='mean' "
            "and neither normalize nor project, and a GCNConv its default normalisation. Both "
            "must be given the graph's edges as they are"
        )
    return _Layer(step.name, family, weights, bias, step.input, step.output)


def _fold_norm(step: Step, layers: list[_Layer]) -> None:
    """In evaluation, batch normalisation only scales and shifts what the layer before it gives."""
    norm = step.layer
    if not layers or not _close(layers[-1].output, step.input) or norm.running_var is None:
        raise ValueError(f"{step.name} must come straight after a layer, and track its statistics")
    gain, shift = (to_numpy(norm.weight), to_numpy(norm.bias)) if norm.affine else (1, 0)
    scale = gain / np.sqrt(to_numpy(norm.running_var).astype(float) + norm.eps)
    layer = layers[-1]
    layer.weights = {term: scale[:, None] * weight for term, weight in layer.weights.items()}
    layer.bias = scale * (layer.bias - to_numpy(norm.running_mean)) + shift
    layer.output = step.output


def _read_layers(run: Trace) -> list[_Layer]:
    layers: list[_Layer] = []
    for step in run.steps:
        if hasattr(step.layer, "running_var"):
            _fold_norm(step, layers)
            continue
        if not layers and not _close(run.features, step.input):
            raise ValueError(f"the features change before {step.name}; do that to the data instead")
        layer = _read_layer(step, run.weights)
        if layers and not layers[-1].family:
            raise ValueError(f"{layers[-1].name} is a linear layer, which may only come last")
        if layers and layer.family not in ("", layers[0].family):
            raise ValueError("the model mixes SAGEConv and GCNConv, and must have only one kind")
        allowed = ["relu"] if layer.family else list(_BETWEEN)
        if layers and _which(_BETWEEN, layers[-1].output, step.input) not in allowed:
            raise ValueError(
                f"between {layers[-1].name} and {step.name} there must be a ReLU, with nothing "
                "else but batch normalisation before it, and dropout"
            )
        layers.append(layer)
    if not layers or not layers[0].family:
        raise ValueError("the model calls no SAGEConv or GCNConv")
    return layers


def from_pyg(
    model: Any,
    *,
    labels: Iterable[Any] | None = None,
    multi_label: bool = False,
    edge_weights: bool = False,
) -> ModelWeights:
    """Takes torch_geometric.nn's GraphSAGE or GCN, or your own stack of SAGEConv or GCNConv.

    It runs the model on a small graph, and checks each step against the server's network.

    Args:
        labels: The classes that the model's outputs are the logits of. A model that ends with a
            softmax, a log-softmax or a sigmoid has 0, 1, ... by default, and others have none.
        multi_label: The logits go through a sigmoid, not a softmax.
        edge_weights: The model is called with the edges' weights. Otherwise they are ignored.
    """
    run = trace(model, edge_weights)
    layers = _read_layers(run)
    last = layers[-1]
    ending = _which(_BETWEEN | _UNIT | _PROBABILITIES, last.output, run.result)
    classifies = labels is not None or ending in _PROBABILITIES
    if not ending or (classifies and ending != "nothing" and ending not in _PROBABILITIES):
        raise ValueError(f"the server can't match what the model does after {last.name}")
    if not last.family and not classifies:
        raise ValueError(f"{last.name} is a linear layer, which must be a classifier; give labels")

    manifest = Manifest()
    gnn = getattr(manifest, layers[0].family)
    arrays = {}
    if last.family:
        gnn.last_layer_classifies = classifies
        gnn.last_relu = "relu" in ending
    else:
        layers.pop()
        gnn.last_relu = _which(_BETWEEN, layers[-1].output, last.input) == "relu"
        arrays = {"classifier_weight": last.weights["self"], "classifier_bias": last.bias}
    for at, layer in enumerate(layers):
        arrays |= {f"layer_{at}_{term}_weight": w for term, w in layer.weights.items()}
        arrays[f"layer_{at}_neighbors_bias"] = layer.bias
        gnn.layer_widths.append(len(layer.bias))
    gnn.raw_vectors = ending not in _UNIT
    gnn.features.width = run.features.shape[1]
    gnn.options.layers, gnn.options.dim = len(layers), gnn.layer_widths[-1]
    gnn.edge_weights = edge_weights and manifest.HasField("gcn")
    if manifest.HasField("graphsage"):
        gnn.options.aggregator = AGGREGATOR_MEAN
    if classifies:
        names = range(len(last.bias)) if labels is None else as_list(labels)
        if len(names) != len(last.bias) or len(names) < 2:
            raise ValueError(
                f"the model has {len(last.bias)} outputs and {len(names)} labels, but needs an "
                "output for each label, and at least two"
            )
        if multi_label and "softmax" in ending:
            raise ValueError("multi_label is set, but the model ends with a softmax")
        gnn.label_names.extend(distinct_texts(map(label_text, names), "labels"))
        if multi_label or ending == "sigmoid":
            gnn.multi_label, gnn.threshold = True, 0.5
    return pack(manifest, arrays)
