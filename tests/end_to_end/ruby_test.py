"""The protos alone are enough for a client in a language that Graphkiln knows nothing of."""

import json
import shutil
import subprocess
from importlib import resources
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from tests.support.harness import ROOT, server

PROTOC = "grpc_tools_ruby_protoc"
MESSAGE_LIMIT = 4 << 20


@pytest.mark.skipif(not shutil.which(PROTOC), reason="install ruby-grpc and ruby-grpc-tools")
def test_ruby_generates_trains_and_embeds(tmp_path):
    protos = (ROOT / "proto").rglob("*.proto")
    well_known = resources.files("grpc_tools") / "_proto"
    flags = [
        f"-I{ROOT / 'proto'}",
        f"-I{well_known}",
        f"--ruby_out={tmp_path}",
        f"--grpc_out={tmp_path}",
    ]
    subprocess.run([PROTOC, *flags, *protos], check=True)
    ring = nx.cycle_graph(10_000)
    nx.set_node_attributes(ring, {node: [node % 3, node % 5] for node in ring}, "features")
    (tmp_path / "ring.json").write_text(json.dumps(nx.node_link_data(ring)))

    with server() as running:
        client = Path(__file__).with_name("ruby_client.rb")
        got = json.loads(subprocess.check_output(["ruby", "-I", tmp_path, client, running.address]))
        grid = running.json("generate", "grid", "--seed", 1)
        running.run(
            "embed", "encoder", "--edges", tmp_path / "ring.json", "--out", tmp_path / "ring.npy"
        )

    assert got["grids"] == 5000
    assert got["grid_bytes"] > MESSAGE_LIMIT
    assert got["first_grid"] == [[edge["source"], edge["target"]] for edge in grid["edges"]]
    assert got["jobs"] == [["JOB_STATE_SUCCEEDED", 1]] * 2
    assert got["samples"] == 3
    vectors = np.load(tmp_path / "ring.npy")
    assert vectors.nbytes > MESSAGE_LIMIT
    assert got["ids"] == list(map(str, ring))
    assert got["values"] == vectors.size
    np.testing.assert_allclose(got["last_vector"], vectors[-1], atol=1e-5)
