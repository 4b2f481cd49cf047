"""Lines up what the caller knows of nodes and edges with a graph's own order."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from graphkiln._names import as_list
from graphkiln._readers import to_numpy
from graphkiln.graph import Column, Graph


def _is_masks(value: Any) -> bool:
    return isinstance(value, Mapping) and all(np.ndim(part) > 0 for part in value.values())


def keys_of(role: str, value: Any) -> pd.Index | None:
    """The ids that the entries belong to, or None if they go by position."""
    if isinstance(value, pd.Series | pd.DataFrame):
        return value.index.to_flat_index()
    if isinstance(value, Mapping) and not (role == "splits" and _is_masks(value)):
        return pd.Index(list(value), tupleize_cols=False)
    return None


def _positions(graph: Graph, keys: pd.Index) -> Any:
    return pd.Index(graph.nodes, tupleize_cols=False).get_indexer(keys)


def add_keyed_nodes(graph: Graph, role: str, keys: pd.Index) -> None:
    """An id that the graph lacks becomes an isolated node, unless the ids seem not to match."""
    distinct = keys.unique()
    new = distinct[_positions(graph, distinct) < 0]
    shared = len(distinct) - len(new)
    # pandas' default index numbers rows, and is no list of ids unless it covers the graph.
    shifted = isinstance(keys, pd.RangeIndex) and len(new) > 0 and shared < graph.node_count
    if shifted or 2 * shared < min(len(distinct), graph.node_count):
        raise ValueError(
            f"only {shared:,} of the {len(distinct):,} ids of {role} are among the graph's "
            f"{graph.node_count:,} nodes: it has {as_list(new[:1])[0]!r}, and the graph has "
            f"{as_list(graph.nodes[:1])[0]!r}; index it by the nodes' ids, or pass an array"
        )
    if len(new):
        graph.ids = [*as_list(graph.nodes), *new.tolist()]
        graph.node_count += len(new)


def by_position(role: str, value: Any, count: int) -> Column:
    """Rows of 0s and 1s become the numbers of the columns that are 1."""
    value = to_numpy(value)
    column = value.to_numpy() if isinstance(value, pd.Series) else value
    if scipy.sparse.issparse(column):
        column = column.toarray()
    if len(column) != count:
        raise ValueError(f"{role} has {len(column):,} entries, but needs {count:,}")
    if not isinstance(column, np.ndarray):
        return list(column)
    if column.ndim == 1 or column.shape[1:] == (1,):
        return column.ravel()
    if role == "weights" or column.ndim != 2 or not np.isin(column, (0, 1)).all():
        raise ValueError(f"{role} is {column.shape}, but needs one entry for each item")
    if (column.sum(1) == 1).all():
        return column.argmax(1)
    return [tuple(np.flatnonzero(row).tolist()) for row in column]


def _splits_of_masks(graph: Graph, masks: Mapping[str, Any]) -> Column:
    splits = np.full(graph.node_count, None)
    for split, part in masks.items():
        members = to_numpy(part)
        if np.asarray(members[:1]).dtype == bool:
            if np.shape(members) != splits.shape:
                raise ValueError(
                    f"the {split} mask is {np.shape(members)}, but needs {splits.shape}"
                )
            where = np.flatnonzero(members)
        else:
            where = _positions(graph, pd.Index(members, tupleize_cols=False))
            if (where < 0).any():
                raise ValueError(f"the {split} split has ids that the graph lacks")
        if pd.notna(splits[where]).any():
            raise ValueError(f"a node of the {split} split is in another split too")
        splits[where] = split
    return splits


def node_column(graph: Graph, role: str, value: Any) -> Column:
    """Labels or splits. An id that is repeated with different labels has them all."""
    keys = keys_of(role, value)
    if keys is None and isinstance(value, Mapping):
        return _splits_of_masks(graph, value)
    if keys is None:
        return by_position(role, value, graph.node_count)
    if isinstance(value, pd.DataFrame):
        raise TypeError(f"{role} is a frame; pass one of its columns")
    entries = np.fromiter(value.values() if isinstance(value, Mapping) else value, object)
    series = pd.Series(entries, _positions(graph, keys), object).dropna()
    if not series.index.is_unique:
        if role != "labels":
            raise ValueError(f"{role} has the id {keys[keys.duplicated()][0]!r} twice")
        series = series.groupby(level=0).agg(lambda labels: tuple(dict.fromkeys(labels)))
    column = np.full(graph.node_count, None)
    column[series.index] = series.to_numpy()
    return column


def _matrix(value: Any) -> Any:
    if scipy.sparse.issparse(value):
        return value
    try:
        matrix = np.asarray(value, np.float32)
    except ValueError as error:
        raise ValueError(
            f"features must be rows of numbers of one length, or a frame: {error}"
        ) from None
    if matrix.ndim > 2:
        raise ValueError(f"features is {matrix.shape}, but must be a matrix")
    return matrix if matrix.ndim == 2 else matrix[:, None]


def set_features(graph: Graph, value: Any) -> None:
    keys = keys_of("features", value)
    if keys is None:
        graph.features = _matrix(to_numpy(value))
        if (rows := graph.features.shape[0]) != graph.node_count:
            raise ValueError(f"features has {rows:,} rows, but needs {graph.node_count:,}")
        return
    if not keys.is_unique:
        raise ValueError(f"features has the id {keys[keys.duplicated()][0]!r} twice")
    where = _positions(graph, keys)
    order = where.argsort()
    if isinstance(value, Mapping):
        graph.features = _matrix(list(map(to_numpy, value.values())))[order]
    else:
        graph.features = pd.DataFrame(value).iloc[order]
    graph.featured = None if len(where) == graph.node_count else where[order]


def count_rows(value: Any) -> range | None:
    """The ids that a column without keys belongs to."""
    if isinstance(value, Mapping):
        return None
    return range(value.shape[0] if hasattr(value, "shape") else len(value))
