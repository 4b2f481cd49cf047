"""The client's own graph type, which every other kind of graph passes through."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from numpy.typing import NDArray

Column = Sequence[Any] | NDArray[Any]


@dataclass(eq=False, repr=False)
class Graph:
    """A graph as arrays, with its nodes numbered from 0. `as_graph` makes one from anything else.

    A column has an entry for each node or for each edge. In a column of labels, an entry is a
    label, a tuple of several, or None.
    """

    node_count: int
    edges: NDArray[Any]
    """Node numbers, in a row of two for each edge. An undirected edge is listed once."""
    _: KW_ONLY
    directed: bool = False
    ids: Column | None = None
    """The caller's own name for each node. Default: its number."""
    weights: Column | None = None
    labels: Column | None = None
    edge_labels: Column | None = None
    features: Any = None
    """A NumPy array, a SciPy sparse array or a pandas frame, with a row for each node."""
    featured: NDArray[Any] | None = None
    """The nodes that the rows of `features` belong to, if only some have one, as in an addition."""
    splits: Column | None = None
    """For each node, "train", "val", "test" or None."""
    label: Any = None
    """The class of the whole graph."""
    reward: float | None = None
    cut_short: bool = False
    bipartite: bool = False

    @property
    def nodes(self) -> Column:
        """Every node's id."""
        return range(self.node_count) if self.ids is None else self.ids

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<Graph: {self.node_count:,} nodes, {len(self.edges):,} {kind} edges>"
