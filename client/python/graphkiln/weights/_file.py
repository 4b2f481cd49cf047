"""The file that `graphkiln-server import` reads."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from graphkiln._files import whole_file
from graphkiln._packed import fill
from graphkiln.v1.model_pb2 import Manifest
from graphkiln.v1.weights_pb2 import ModelWeights


def pack(manifest: Manifest, arrays: Mapping[str, Any]) -> ModelWeights:
    weights = ModelWeights(manifest=manifest)
    for name, array in arrays.items():
        values = np.asarray(array, np.float32)
        fill(weights.arrays.add(name=name, shape=values.shape), {"values": values.ravel()})
    return weights


def save(weights: ModelWeights, path: str | os.PathLike[str]) -> None:
    """The file holds a manifest and named arrays, and no code."""
    with whole_file(path) as file:
        file.write(weights.SerializeToString())
