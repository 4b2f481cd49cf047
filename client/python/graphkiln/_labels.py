"""Columns of labels and of splits, to and from their fields."""

from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphkiln._names import as_list, as_numbers, distinct_texts, label_text
from graphkiln.graph import Column
from graphkiln.v1 import graph_pb2

_SEVERAL = (list, tuple, set, frozenset)
_SPLITS = {
    "train": graph_pb2.SPLIT_TRAIN,
    "val": graph_pb2.SPLIT_VALIDATION,
    "valid": graph_pb2.SPLIT_VALIDATION,
    "validation": graph_pb2.SPLIT_VALIDATION,
    "test": graph_pb2.SPLIT_TEST,
    "none": graph_pb2.SPLIT_UNSPECIFIED,
}


def _missing(label: Any) -> bool:
    return not label if isinstance(label, str) else bool(pd.isna(label))


def _rows(labels: list[Any]) -> list[Any]:
    """Sets are sorted, since their order changes from run to run."""
    return [
        (sorted(entry, key=str) if isinstance(entry, set | frozenset) else entry)
        if isinstance(entry, _SEVERAL)
        else (() if _missing(entry) else (entry,))
        for entry in labels
    ]


def encode_labels(column: Column) -> dict[str, Any]:
    labels, counts = as_list(column), []
    if not set(map(type, labels)).isdisjoint(_SEVERAL) or any(map(_missing, set(labels))):
        rows = _rows(labels)
        labels, counts = list(chain.from_iterable(rows)), list(map(len, rows))
    codes = {label: code for code, label in enumerate(dict.fromkeys(labels))}
    return {
        "names": distinct_texts(map(label_text, codes), "labels"),
        "codes": np.fromiter(map(codes.__getitem__, labels), np.uint32, len(labels)),
        "counts": np.array(counts, np.uint32),
    }


def own_labels(names: Any, *columns: Column | None) -> list[Any]:
    """Each name as the columns have it, or else as an integer if it is one."""
    own = {
        label_text(label): label
        for column in columns
        if column is not None
        for label in chain.from_iterable(_rows(as_list(column)))
    }
    return [own[name] if name in own else as_numbers([name])[0] for name in names]


def decode_labels(field: graph_pb2.Labels, names: list[Any]) -> list[Any]:
    """Gives a tuple for every item if the field counts labels."""
    labels = map(names.__getitem__, field.codes)
    return [tuple(islice(labels, n)) for n in field.counts] if field.counts else list(labels)


def encode_splits(column: Column) -> NDArray[np.uint32]:
    splits = as_list(column)
    codes = {}
    for split in set(splits):
        name = "none" if _missing(split) else str(split).lower()
        if name not in _SPLITS:
            raise ValueError(f"a split is {split!r}, but must be train, val, test or None")
        codes[split] = _SPLITS[name]
    return np.fromiter(map(codes.__getitem__, splits), np.uint32, len(splits))
