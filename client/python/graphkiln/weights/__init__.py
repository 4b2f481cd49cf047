"""Turns models that were trained elsewhere into files for `graphkiln-server import`.

>>> weights.save(weights.from_pyg(model), "model.weights")

Each function raises ValueError for a model that the server's networks can't match.
"""

from graphkiln.weights._file import save
from graphkiln.weights._graphrnn import from_graphrnn
from graphkiln.weights._pyg import from_pyg

__all__ = ["from_graphrnn", "from_pyg", "save"]
