"""Serves a PyG model. Run it on the server's machine, with GRAPHKILN_STORE set to its store."""

import subprocess

import numpy as np
import torch
from torch_geometric.data import Data
from torch_geometric.nn import GraphSAGE
from torch_geometric.utils import erdos_renyi_graph

import graphkiln
from graphkiln import weights

data = Data(x=torch.randn(100, 16), edge_index=erdos_renyi_graph(100, 0.05))
model = GraphSAGE(16, 64, num_layers=2).eval()  # Your trained model goes here.

weights.save(weights.from_pyg(model), "mine.weights")
subprocess.run(["graphkiln-server", "import", "mine", "mine.weights"], check=True)

served = graphkiln.Client().embed("mine", data)
own = model(data.x, data.edge_index).detach()
print("PyG and the server agree:", np.allclose(served.values, own.numpy(), atol=1e-4))
