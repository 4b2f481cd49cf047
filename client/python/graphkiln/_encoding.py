"""A Graph to the fields of its message, and a generated message to a Graph."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from graphkiln._labels import decode_labels, encode_labels, encode_splits, own_labels
from graphkiln._names import as_list, as_numbers, distinct_texts, label_text
from graphkiln.graph import Column, Graph
from graphkiln.v1 import graph_pb2

# As _packed.fill takes them. Arrays and lists can be cut into pieces; tuples can't.
Fields = dict[str, Any]


def _frame_features(frame: pd.DataFrame) -> Fields:
    """Columns of text or of pandas' categorical type are categories."""
    frame = frame.infer_objects()
    values = np.empty(frame.shape, np.float32)
    categories = []
    for at, (name, column) in enumerate(frame.items()):
        if column.isna().any():
            raise ValueError(f"the feature {name!r} has missing values; fill or drop them")
        if column.dtype.kind in "mM":
            raise ValueError(f"the feature {name!r} holds times; make them numbers, or drop it")
        if pd.api.types.is_numeric_dtype(column):
            values[:, at] = column.to_numpy(np.float32)
        else:
            values[:, at], names = pd.factorize(column)
            texts = distinct_texts(map(label_text, names), f"values of {name!r}")
            categories.append(graph_pb2.Categories(column=at, names=texts))
    named = categories or not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    return {
        "values": values.ravel(),
        "column_names": distinct_texts(frame.columns, "feature columns") if named else [],
        "categories": tuple(categories),
    }


def _features(features: Any) -> Fields:
    if isinstance(features, pd.DataFrame):
        fields = _frame_features(features)
    elif scipy.sparse.issparse(features):
        rows = scipy.sparse.csr_array(features, dtype=np.float32, copy=True)
        rows.sum_duplicates()
        fields = {"values": rows.data, "row_sizes": np.diff(rows.indptr), "columns": rows.indices}
    else:
        fields = {"values": np.asarray(features, np.float32).ravel()}
    return {"width": features.shape[1], **fields}


def _check(graph: Graph) -> None:
    if graph.featured is not None:
        lacking = np.setdiff1d(np.arange(graph.node_count), graph.featured)
        raise ValueError(
            f"{len(lacking):,} of the {graph.node_count:,} nodes have no features, such as "
            f"{graph.nodes[lacking[0]]!r}; give each a row"
        )
    edges = graph.edges
    if edges.ndim != 2 or edges.shape[1] != 2 or edges.dtype.kind not in "iu":
        raise ValueError(f"edges is {edges.dtype}{edges.shape}, but must be rows of two integers")
    if len(edges) and not 0 <= edges.min() <= edges.max() < graph.node_count:
        raise ValueError(
            f"edges go to nodes {edges.min()} to {edges.max()}, but the {graph.node_count} nodes "
            "are numbered from 0"
        )


def encode(graph: Graph) -> Fields:
    _check(graph)
    fields: Fields = {
        "node_count": graph.node_count,
        "edges": graph.edges.ravel(),
        "directed": graph.directed,
        "bipartite": graph.bipartite,
        "cut_short": graph.cut_short,
        "reward": graph.reward,
    }
    if graph.label is not None:
        fields["label"] = label_text(graph.label)
    if graph.ids is not None:
        fields["node_ids"] = distinct_texts(as_list(graph.ids), "nodes' ids")
    if graph.weights is not None:
        fields["edge_weights"] = np.asarray(graph.weights, np.float32)
    if graph.labels is not None:
        fields["node_labels"] = encode_labels(graph.labels)
    if graph.edge_labels is not None:
        fields["edge_labels"] = encode_labels(graph.edge_labels)
    if graph.features is not None:
        fields["node_features"] = _features(graph.features)
    if graph.splits is not None:
        fields["node_splits"] = encode_splits(graph.splits)
    return fields


def encode_addition(graph: Graph) -> list[Fields]:
    """If only some nodes have features, those go first, and the edges follow in a second graph."""
    featured = graph.featured
    if featured is None:
        return [encode(graph)]

    def pick(column: Column | None) -> Column | None:
        return None if column is None else list(map(as_list(column).__getitem__, featured))

    nodes = Graph(
        len(featured),
        graph.edges[:0],
        directed=graph.directed,
        bipartite=graph.bipartite,
        ids=pick(graph.nodes),
        labels=pick(graph.labels),
        splits=pick(graph.splits),
        features=graph.features,
    )
    return [encode(nodes), encode(replace(graph, features=None, featured=None))]


def _labels(field: graph_pb2.Labels) -> list[Any]:
    labels = decode_labels(field, own_labels(field.names))
    if field.counts:
        return [row if len(row) > 1 else next(iter(row), None) for row in labels]
    return labels


def _decode_features(field: graph_pb2.Features) -> Any:
    values = np.array(field.values[:], np.float32).reshape(-1, field.width)
    if not field.column_names:
        return values
    columns: list[Any] = list(values.T)
    for categories in field.categories:
        codes = columns[categories.column].astype(int)
        columns[categories.column] = pd.Categorical.from_codes(codes, own_labels(categories.names))
    return pd.DataFrame(dict(zip(field.column_names, columns, strict=True)))


def decode(message: graph_pb2.Graph) -> Graph:
    graph = Graph(
        message.node_count,
        np.array(message.edges[:], np.int64).reshape(-1, 2),
        directed=message.directed,
        cut_short=message.cut_short,
    )
    if message.node_ids:
        graph.ids = as_numbers(message.node_ids[:])
    if message.edge_weights:
        graph.weights = np.array(message.edge_weights[:], np.float32)
    if message.HasField("node_labels"):
        graph.labels = _labels(message.node_labels)
    if message.HasField("edge_labels"):
        graph.edge_labels = _labels(message.edge_labels)
    if message.HasField("label"):
        (graph.label,) = as_numbers([message.label])
    if message.HasField("reward"):
        graph.reward = message.reward
    if message.node_features.width:
        graph.features = _decode_features(message.node_features)
    return graph
