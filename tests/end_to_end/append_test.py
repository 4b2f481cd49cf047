"""Appends to datasets through the command, on real servers."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import harness


@pytest.fixture(scope="module")
def server():
    with harness.server() as running:
        yield running


def send(server, verb, name, *flags, **files):
    """Each keyword is a flag and the text of its file. Returns the new version's summary."""
    for flag, text in files.items():
        path = server.scratch / f"{name}-{flag}.csv"
        path.write_text(text)
        flags += (f"--{flag}", path)
    return server.json("datasets", verb, name, *flags)["summary"]


def size(summary):
    return int(summary["nodes"]), int(summary["edges"])


def test_new_nodes_bring_features_and_stored_ones_need_none(server):
    people = "id,age,city\na,30,Oslo\nb,40,Rome\nc,50,Oslo\nd,20,Rome\n"
    send(server, "put", "people", edges="source,target\na,b\nc,d\n", features=people)
    summary = send(
        server,
        "append",
        "people",
        edges="source,target\ne,a\nb,a\n",
        features="city,id,age\nLima,e,60\nOslo,f,70\n",
        nodes="id,label\nc,x\ne,y\n",
    )
    assert size(summary) == (6, 3)
    assert size(send(server, "append", "people", features="id,age,city\ng,1,Oslo\n")) == (7, 3)
    for files, error in [
        ({"edges": "source,target\na,z\n"}, '"z" is new and has no features'),
        ({"features": "id,age\nz,1\n"}, 'lack the column "city"'),
        ({"features": "id,age,city\na,30,Rome\n"}, 'another value in feature column "city"'),
        ({}, "nothing to add"),
    ]:
        with pytest.raises(RuntimeError, match=error):
            send(server, "append", "people", **files)
    assert server.json("datasets", "show", "people")["version"] == 3


def test_a_bare_edge_list_takes_the_datasets_direction_but_needs_its_weights(server):
    send(server, "put", "flows", "--directed", edges="source,target,weight\n0,1,2\n")
    assert size(send(server, "append", "flows", edges="source,target,weight\n1,0,3\n")) == (2, 2)
    with pytest.raises(RuntimeError, match="has no weight"):
        send(server, "append", "flows", edges="1,2\n")
    with pytest.raises(RuntimeError, match="is undirected"):
        send(server, "append", "flows", "--undirected", edges="source,target,weight\n1,2,3\n")


def test_an_addition_takes_the_datasets_two_sides(server):
    send(server, "put", "ratings", "--bipartite", edges="user,item\n1,1\n")
    files = {"edges": "user,item\n2,1\n", "nodes": "id,label\ntarget:2,film\n"}
    assert size(send(server, "append", "ratings", **files)) == (4, 2)


def test_a_job_trains_on_the_merged_graph(server):
    send(server, "put", "path", edges="0,1\n1,2\n")
    send(server, "append", "path", edges="2,3\n3,4\n")
    server.run("datasets", "delete", "path@1")
    server.run("train", "graphrnn", "path", "--dataset", "path", "--steps", 1)
    whole = server.scratch / "whole.csv"
    whole.write_text("0,1\n1,2\n2,3\n3,4\n")
    scores = [
        server.run("score", "path", "--seed", 1, *source)
        for source in [("--dataset", "path"), ("--edges", whole)]
    ]
    assert scores[0] == scores[1]


def test_the_next_call_sees_each_change(server):
    def embed(dataset):
        out = server.scratch / "vectors.csv"
        server.run("embed", "ring", "--dataset", dataset, "--ids", "0", "--out", out)
        return [float(cell) for cell in out.read_text().splitlines()[1].split(",")]

    ring = "".join(f"{node},{(node + 1) % 9}\n" for node in range(9))
    send(server, "put", "ring", edges=ring)
    server.run("train", "graphsage", "ring", "--dataset", "ring", "--steps", 1, "--seed", 1)
    first = embed("ring")
    send(server, "append", "ring", edges="0,9\n0,4\n")
    grown = embed("ring")
    assert grown != pytest.approx(first, abs=1e-3)
    server.run("datasets", "delete", "ring@2")
    assert embed("ring") == first
    send(server, "put", "ring", edges=ring + "0,9\n0,4\n")
    assert embed("ring") == pytest.approx(grown, abs=1e-5)


def test_a_killed_server_leaves_whole_versions_to_the_one_that_shares_its_store(server):
    send(server, "put", "star", edges="0,1\n")
    acknowledged = []

    def append(through, leaf):
        path = server.scratch / f"leaf{leaf}.csv"
        path.write_text(f"0,{leaf}\n")
        through.run("datasets", "append", "star", "--edges", path)
        acknowledged.append(leaf)

    with harness.server(store=server.store) as doomed, ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(append, (doomed, server)[leaf % 2], leaf) for leaf in range(2, 42)]
        calls[10].result()
        os.kill(doomed.pid, signal.SIGKILL)
        for call in calls[1::2]:
            call.result()

    before = server.json("datasets", "show", "star")
    assert size(before["summary"]) == (before["version"] + 1, before["version"])
    again = send(server, "append", "star", edges="".join(f"0,{leaf}\n" for leaf in acknowledged))
    assert size(again) == size(before["summary"])
