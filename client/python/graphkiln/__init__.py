"""The client of Graphkiln, a service that generates graphs and embeds their nodes.

>>> kiln = graphkiln.Client("127.0.0.1:50051")
>>> kiln.train("graphrnn", "wheels", [networkx.wheel_graph(n) for n in range(5, 30)])
>>> graphs = kiln.generate("wheels", 100, seed=1)
"""

from graphkiln._connection import Tls
from graphkiln._tuning import Tuning
from graphkiln.client import Client
from graphkiln.convert import to_networkx, to_pandas, to_pyg, to_scipy
from graphkiln.errors import (
    AccessError,
    AlreadyExistsError,
    CancelledError,
    DeadlineExceededError,
    FailedPreconditionError,
    GraphkilnError,
    InvalidArgumentError,
    NotFoundError,
    ResourceExhaustedError,
    UnavailableError,
)
from graphkiln.graph import Graph
from graphkiln.inputs import as_graph
from graphkiln.results import Embeddings, Evaluation, Predictions, Samples

__all__ = [
    "AccessError",
    "AlreadyExistsError",
    "CancelledError",
    "Client",
    "DeadlineExceededError",
    "Embeddings",
    "Evaluation",
    "FailedPreconditionError",
    "Graph",
    "GraphkilnError",
    "InvalidArgumentError",
    "NotFoundError",
    "Predictions",
    "ResourceExhaustedError",
    "Samples",
    "Tls",
    "Tuning",
    "UnavailableError",
    "as_graph",
    "to_networkx",
    "to_pandas",
    "to_pyg",
    "to_scipy",
]
