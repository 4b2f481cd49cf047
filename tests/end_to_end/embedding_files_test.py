"""`embed` and `classify` write what NumPy, pandas and gensim read back the same."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from sklearn.metrics import f1_score

from tests.support.harness import BUILD, server

NODES = 120


@pytest.fixture(scope="module")
def running():
    """A server with `m`, trained on two of the columns of a table whose ids are 0..n-1."""
    rng = np.random.default_rng(0)
    with server() as started:
        # The last nodes are isolated, so the ids come in no order.
        edges = pd.DataFrame(rng.integers(0, NODES - 5, (300, 2)), columns=["source", "target"])
        nodes = pd.DataFrame({"id": rng.permutation(NODES), "noise": rng.random(NODES)})
        nodes["size"] = rng.random(NODES)
        nodes["colour"] = rng.choice(["red", "green", "blue"], NODES)
        nodes["label"] = np.where(nodes["size"] > 0.5, "big, really", "small")
        nodes["split"] = rng.choice(["train", "val", "test"], NODES)
        edges.to_csv(started.scratch / "edges.csv", index=False)
        nodes.to_csv(started.scratch / "nodes.csv", index=False)
        columns = ["--feature-columns", "size,colour"]
        started.run("datasets", "put", "d", *graph(started), *columns)
        started.run("train", "graphsage", "m", *graph(started), *columns, "--dim", 8, "--steps", 40)
        yield started


def graph(running, edges="edges.csv", nodes="nodes.csv"):
    return ["--edges", running.scratch / edges, "--nodes", running.scratch / nodes]


def read_csv(path):
    return pd.read_csv(path, dtype={"id": str}, keep_default_na=False)


def messages(running, *arguments):
    command = [BUILD / "bin" / "graphkiln", "--server", running.address, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_every_format_holds_the_same_rows(running, tmp_path):
    for name in ["v.npy", "v.csv", "v.emb"]:
        running.run("embed", "m", *graph(running), "--out", tmp_path / name)
    vectors = np.load(tmp_path / "v.npy")
    assert (vectors.shape, vectors.dtype) == ((NODES, 8), np.float32)
    assert not (tmp_path / "v.ids.txt").exists()
    table = read_csv(tmp_path / "v.csv").set_index("id")
    np.testing.assert_array_equal(table.to_numpy(np.float32), vectors)
    words = KeyedVectors.load_word2vec_format(tmp_path / "v.emb")
    assert words.index_to_key == list(table.index) == [str(i) for i in range(NODES)]
    np.testing.assert_array_equal(words.vectors, vectors)

    ids = ["117", "3", "64"]
    running.run("embed", "m", "--dataset", "d", "--ids", ",".join(ids), "--out", tmp_path / "v.npy")
    assert (tmp_path / "v.ids.txt").read_text().splitlines() == ids
    np.testing.assert_allclose(np.load(tmp_path / "v.npy"), vectors[[117, 3, 64]], atol=1e-5)
    pooled = running.json(
        "embed", "m", "--dataset", "d", "--ids-file", tmp_path / "v.ids.txt", "--pooling", "mean"
    )
    np.testing.assert_allclose(pooled["values"], vectors[[117, 3, 64]].mean(0), atol=1e-5)

    (tmp_path / "pairs.csv").write_text("source,target\n117,3\n")
    pairs = ["--pairs", tmp_path / "pairs.csv", "--edge-operator", "hadamard"]
    running.run("embed", "m", "--dataset", "d", *pairs, "--out", tmp_path / "v.npy")
    assert (tmp_path / "v.ids.txt").read_text() == "117\t3\n"
    np.testing.assert_allclose(np.load(tmp_path / "v.npy"), [vectors[117] * vectors[3]], atol=1e-5)


def test_a_new_node_gets_the_vector_that_it_has_in_the_grown_graph(running):
    folder = running.scratch
    node, edges = "new one,0.5,0.9,green,,\n", "new one,3\nnew one,64\n"
    for name, added in [("nodes.csv", node), ("edges.csv", edges)]:
        text = (folder / name).read_text()
        (folder / f"added_{name}").write_text(text.splitlines(keepends=True)[0] + added)
        (folder / f"grown_{name}").write_text(text + added)
    grown = graph(running, "grown_edges.csv", "grown_nodes.csv")
    expected = running.json("embed", "m", *grown, "--ids", "new one")
    added = [
        "--add-edges",
        folder / "added_edges.csv",
        "--add-features",
        folder / "added_nodes.csv",
    ]
    for base in [["--dataset", "d"], graph(running)]:
        answer = running.json("embed", "m", *base, *added, "--new-only")
        assert answer["ids"] == ["new one"]
        np.testing.assert_allclose(answer["values"], expected["values"], atol=1e-5)
    with pytest.raises(RuntimeError, match='can\'t hold the id "new one"'):
        running.run("embed", "m", *grown, "--out", folder / "grown.emb")
    assert not (folder / "grown.emb").exists()


def test_training_takes_additions_for_that_job_alone(running, tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\nextra,3\n")
    (tmp_path / "nodes.csv").write_text("id,size,colour,label,split\nextra,0.1,red,rare,train\n")
    added = ["--add-edges", tmp_path / "edges.csv", "--add-features", tmp_path / "nodes.csv"]
    added += ["--add-nodes", tmp_path / "nodes.csv"]
    running.run("train", "gcn", "grown", "--dataset", "d", *added, "--steps", 1)
    manifest = running.json("models", "show", "grown")["manifest"]
    assert manifest["data"]["nodes"] == NODES + 1
    assert "rare" in manifest["gcn"]["label_names"]
    assert running.json("datasets", "show", "d")["summary"]["nodes"] == NODES
    with pytest.raises(RuntimeError, match="picked when it was put"):
        running.run("train", "gcn", "grown", "--dataset", "d", "--label-column", "colour")


def test_unused_features_still_bring_their_isolated_nodes(running, tmp_path):
    np.save(tmp_path / "x.npy", np.ones((NODES, 2)))
    files = ["--edges", running.scratch / "edges.csv", "--features", tmp_path / "x.npy"]
    running.run("train", "node2vec", "walks", *files, "--dim", 4, "--steps", 1)
    running.run("embed", "walks", *files, "--out", tmp_path / "given.npy")
    running.run("embed", "walks", "--out", tmp_path / "own.npy")
    assert np.load(tmp_path / "given.npy").shape == (NODES, 4)
    np.testing.assert_array_equal(np.load(tmp_path / "given.npy"), np.load(tmp_path / "own.npy"))


def test_classify_reports_each_splits_accuracy(running, tmp_path):
    report = messages(running, "classify", "m", *graph(running), "--out", tmp_path / "c.csv")
    answers = read_csv(tmp_path / "c.csv")
    assert list(answers.columns) == ["id", "label", "probability"]
    assert answers["probability"].between(0.5, 1).all()
    both = answers.merge(read_csv(running.scratch / "nodes.csv"), on="id", validate="one_to_one")
    assert len(both) == NODES
    for split, rows in both.groupby("split"):
        accuracy = (rows["label_x"] == rows["label_y"]).mean()
        macro = f1_score(rows["label_y"], rows["label_x"], average="macro")
        assert f"accuracy {accuracy:.4f}, macro F1 {macro:.4f} on {len(rows)} {split}" in report


def test_several_labels_are_several_rows(running, tmp_path):
    nodes = read_csv(running.scratch / "nodes.csv").drop(columns="split")
    truth = pd.concat([nodes, nodes.assign(label=nodes["colour"])], ignore_index=True)
    truth.to_csv(running.scratch / "several.csv", index=False)
    files = graph(running, nodes="several.csv")
    running.run(
        "train", "gcn", "several", *files, "--feature-columns", "size,colour", "--steps", 40
    )
    report = messages(running, "classify", "several", *files, "--out", tmp_path / "c.csv")
    answers = read_csv(tmp_path / "c.csv")
    assert answers["id"].nunique() == NODES < len(answers)
    assert answers.groupby("id")["probability"].is_monotonic_decreasing.all()
    expected = pd.crosstab(truth["id"], truth["label"])
    given = pd.crosstab(answers["id"], answers["label"]).reindex_like(expected).fillna(0)
    micro, macro = (f1_score(expected, given, average=kind) for kind in ["micro", "macro"])
    assert f"micro F1 {micro:.4f}, macro F1 {macro:.4f} on {NODES} labelled" in report
