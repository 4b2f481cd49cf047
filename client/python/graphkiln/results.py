"""What the client's calls return. Each names the model's version and the seed that made it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from typing_extensions import TypeVar

from graphkiln.v1 import evaluation_pb2

Sample = TypeVar("Sample", default=nx.Graph)


class Samples(list[Sample]):
    """A list of generated graphs."""

    version: int = 0
    seed: int = 0


@dataclass(eq=False, repr=False, kw_only=True)
class _Rows:
    version: int
    dataset_version: int
    """0 unless a stored dataset was named."""
    seed: int
    _restore_ids: Callable[[], list[Any]]

    @cached_property
    def ids(self) -> list[Any]:
        """Each row's node as the caller knows it, or its pair of nodes, or its graph's position."""
        return self._restore_ids()

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {node: row for row, node in enumerate(self.ids)}

    def _index(self) -> pd.Index:
        return pd.Index(self.ids, name="id", tupleize_cols=False)

    def __contains__(self, node: object) -> bool:
        return node in self._row_of

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "ids": self.ids, "_restore_ids": None}


@dataclass(eq=False, repr=False, kw_only=True)
class Embeddings(_Rows):
    """Vectors, a row of `values` for each of `ids`. `[id]` gives one."""

    values: NDArray[np.float32]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Any:
        return iter(self.values)

    def __getitem__(self, node: Any) -> NDArray[np.float32]:
        return self.values[self._row_of[node], :]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.values.astype(dtype or np.float32, copy=bool(copy))

    def to_pandas(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, self._index())

    def __repr__(self) -> str:
        return f"<Embeddings: {len(self):,} x {self.shape[1]}, from version {self.version}>"


@dataclass(eq=False, repr=False, kw_only=True)
class Predictions(_Rows):
    """Nodes' labels. `[id]` gives one node's."""

    labels: list[Any]
    """Each node's likeliest label. A multi-label model gives a tuple, the likeliest first."""
    classes: list[Any]
    probabilities: NDArray[np.float32]
    """A row for each node, and a column for each of `classes`."""

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Any:
        return iter(self.labels)

    def __getitem__(self, node: Any) -> Any:
        return self.labels[self._row_of[node]]

    def to_pandas(self) -> pd.DataFrame:
        """Each node's label, and the probability of its likeliest."""
        columns = {"label": self.labels, "probability": self.probabilities.max(1, initial=0)}
        return pd.DataFrame(columns, self._index())

    def __repr__(self) -> str:
        return f"<Predictions: {len(self):,} nodes, {len(self.classes)} classes>"


@dataclass(frozen=True, repr=False)
class Evaluation:
    """How close generated graphs are to reference graphs. It has all the fields of `message`."""

    message: evaluation_pb2.Evaluation
    version: int
    seed: int

    @property
    def mmd(self) -> evaluation_pb2.Mmd:
        return self.message.mmd

    def __getattr__(self, name: str) -> Any:
        if name not in evaluation_pb2.Evaluation.DESCRIPTOR.fields_by_name:
            raise AttributeError(f"an Evaluation has no {name!r}")
        return getattr(self.message, name)

    def to_pandas(self) -> pd.DataFrame:
        """The MMDs, in a row for the generated set and one for each set that it is judged by."""
        rows = {"generated": self.mmd} | {other.name: other.mmd for other in self.comparisons}
        fields = [
            field.name
            for field in evaluation_pb2.Mmd.DESCRIPTOR.fields
            if not field.has_presence or self.mmd.HasField(field.name)
        ]
        table = [[getattr(mmd, name) for name in fields] for mmd in rows.values()]
        return pd.DataFrame(table, list(rows), fields)

    def __repr__(self) -> str:
        return f"MMD from the reference graphs:\n{self.to_pandas()}"
