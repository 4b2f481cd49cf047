"""A Graph as each library holds it. `as_graph` reads every one of these back."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray

from graphkiln._names import as_list
from graphkiln.graph import Column, Graph


def _dense(features: Any) -> NDArray[np.float32]:
    """A column of categories becomes a column for each."""
    if isinstance(features, pd.DataFrame):
        features = pd.get_dummies(features)
    return np.asarray(features.toarray() if scipy.sparse.issparse(features) else features, "f4")


def _attributes(count: int, columns: dict[str, Column | None]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{} for _ in range(count)]
    for name, column in columns.items():
        for row, value in zip(rows, () if column is None else as_list(column), strict=False):
            if value is not None:
                row[name] = value
    return rows


def _ends(graph: Graph) -> NDArray[Any]:
    return (
        graph.edges if graph.ids is None else np.fromiter(as_list(graph.ids), object)[graph.edges]
    )


def _both_ways(graph: Graph) -> tuple[NDArray[Any], NDArray[Any]]:
    """The edges with the reverse of each undirected one, and where each came from."""
    origin = np.arange(len(graph.edges))
    if graph.directed:
        return graph.edges, origin
    mirrored = origin[graph.edges[:, 0] != graph.edges[:, 1]]
    return np.vstack([graph.edges, graph.edges[mirrored, ::-1]]), np.hstack([origin, mirrored])


def to_networkx(graph: Graph) -> nx.Graph:
    """Nodes may have "label", "split", and "features" or each named feature. Edges may have
    "label" and "weight", and the graph "label", "reward" and "cut_short"."""
    whole = {"label": graph.label, "reward": graph.reward, "cut_short": graph.cut_short or None}
    result = nx.DiGraph() if graph.directed else nx.Graph()
    result.graph.update({name: value for name, value in whole.items() if value is not None})
    columns = {"label": graph.labels, "split": graph.splits}
    if isinstance(graph.features, pd.DataFrame):
        columns = dict(graph.features.items()) | {k: v for k, v in columns.items() if v is not None}
    elif graph.features is not None:
        columns["features"] = list(_dense(graph.features))
    of_nodes = _attributes(graph.node_count, columns)
    result.add_nodes_from(zip(as_list(graph.nodes), of_nodes, strict=True))
    edges = _ends(graph).T.tolist()
    if graph.edge_labels is not None or graph.weights is not None:
        columns = {"label": graph.edge_labels, "weight": graph.weights}
        edges.append(_attributes(len(graph.edges), columns))
    result.add_edges_from(zip(*edges, strict=True))
    return result


def to_scipy(graph: Graph) -> scipy.sparse.csr_array:
    """The adjacency matrix, which holds weights but no labels."""
    edges, origin = _both_ways(graph)
    weights = np.ones(len(graph.edges)) if graph.weights is None else np.asarray(graph.weights)
    return scipy.sparse.csr_array((weights[origin], tuple(edges.T)), (graph.node_count,) * 2)


def to_pandas(graph: Graph) -> pd.DataFrame:
    """The edges: "source", "target", and "weight" and "label" if there are any."""
    sources, targets = _ends(graph).T
    columns = {"weight": graph.weights, "label": graph.edge_labels}
    present = {name: column for name, column in columns.items() if column is not None}
    return pd.DataFrame({"source": sources, "target": targets, **present}).infer_objects()


def to_pyg(graph: Graph) -> Any:
    """A Data with `x`, `edge_weight`, edge labels in `edge_type` and node labels in `y`. The
    graph's label is `graph_label`, or `y` if the nodes have none. Labels that aren't integers
    stay in lists."""
    import torch
    from torch_geometric.data import Data

    def classes(labels: list[Any]) -> Any:
        return torch.tensor(labels, dtype=torch.long) if set(map(type, labels)) <= {int} else labels

    edges, origin = _both_ways(graph)
    data = Data(edge_index=torch.tensor(edges.T, dtype=torch.long).contiguous())
    data.num_nodes = graph.node_count
    if graph.features is not None:
        data.x = torch.tensor(_dense(graph.features))
    if graph.weights is not None:
        data.edge_weight = torch.tensor(np.asarray(graph.weights, np.float32)[origin])
    if graph.edge_labels is not None:
        data.edge_type = classes(list(map(as_list(graph.edge_labels).__getitem__, origin)))
    if graph.labels is not None:
        data.y = classes(as_list(graph.labels))
    if graph.label is not None and graph.labels is None:
        data.y = classes([graph.label])
    elif graph.label is not None:
        data.graph_label = graph.label
    if graph.splits is not None:
        for split in ("train", "val", "test"):
            data[f"{split}_mask"] = torch.tensor(np.asarray(graph.splits, object) == split)
    if graph.cut_short:
        data.cut_short = True
    return data
