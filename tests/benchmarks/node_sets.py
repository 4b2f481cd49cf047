"""The public graphs with node labels, as the command's flags and as PyG's data."""

from pathlib import Path

import numpy as np
import pandas as pd
import scipy.io
import torch
from torch_geometric.data import Data
from torch_geometric.utils import to_undirected

from tests.support.harness import public_data


def files(name: str) -> list[Path]:
    """The edges, features and nodes of cora, citeseer, or twitch's ENGB or ES."""
    if name.isupper():
        parts = ["edges.csv", "features.mtx", "target.csv"]
        return [public_data(f"twitch/{name}_{part}") for part in parts]
    return [public_data(f"{name}/{part}") for part in ["edges.csv", "features.mtx", "nodes.csv"]]


def flags(name: str) -> list[object]:
    edges, features, nodes = files(name)
    columns = ["--id-column", "new_id", "--label-column", "mature"] if name.isupper() else []
    return ["--edges", edges, "--features", features, "--nodes", nodes, *columns]


def nodes(name: str) -> pd.DataFrame:
    """By id, with the column `label`."""
    table = pd.read_csv(files(name)[2])
    if name.isupper():
        table = pd.DataFrame({"id": table["new_id"], "label": table["mature"].astype(int)})
    return table.drop_duplicates("id").set_index("id").sort_index()


def as_pyg(name: str) -> Data:
    edges, features, _ = files(name)
    return Data(
        x=torch.from_numpy(scipy.io.mmread(features).toarray().astype(np.float32)),
        edge_index=to_undirected(torch.tensor(pd.read_csv(edges).to_numpy().T)),
        y=torch.tensor(nodes(name)["label"].to_numpy()),
    )
