"""Generators and the store, against a real server."""

import logging
import zipfile

import networkx as nx
import numpy as np
import pytest

import graphkiln
from graphkiln.v1 import job_pb2

WHEELS = [nx.wheel_graph(n) for n in range(5, 12)]


def many_rings():
    """More than a request holds."""
    ring = np.column_stack([np.arange(20), np.arange(1, 21) % 20])
    return [graphkiln.Graph(20, ring, ids=[f"{node:0>4000}" for node in range(20)])] * 60


def test_samples_are_those_of_the_command(kiln, running, tmp_path):
    kiln.check_health()
    samples = kiln.generate("grid", 3)
    running.run(
        "generate", "grid", "--count", 3, "--seed", samples.seed, "--out", tmp_path / "g.g6"
    )
    assert samples.version == 1
    for ours, theirs in zip(samples, nx.read_graph6(tmp_path / "g.g6"), strict=True):
        assert nx.utils.graphs_equal(ours, theirs)
    (matrix,) = kiln.generate("grid@1", seed=samples.seed, into=graphkiln.to_scipy)
    assert (matrix != nx.to_scipy_sparse_array(samples[0])).nnz == 0
    endless = kiln.iter_generate("grid", 10**9, seed=samples.seed)
    assert nx.utils.graphs_equal(next(endless), samples[0])
    endless.close()


def test_a_sample_at_its_limit_says_so(kiln):
    (sample,) = kiln.generate("grid", max_nodes=5)
    assert (len(sample), sample.graph) == (5, {"cut_short": True})


def test_a_model_is_trained_scored_judged_downloaded_and_deleted(kiln, tmp_path, caplog):
    looped = nx.Graph([(0, 0), (0, 1)])
    with caplog.at_level(logging.WARNING):
        job = kiln.train("graphrnn", "wheels", [*WHEELS, looped], steps=5, seed=3, head="mlp")
    assert (job.state, job.seed, job.model_version) == (job_pb2.JOB_STATE_SUCCEEDED, 3, 1)
    assert "self-loop" in caplog.text
    assert kiln.job(job) == job
    assert job.id in [listed.id for listed in kiln.jobs()]
    assert kiln.model(job).manifest.training.steps == 5
    assert "wheels" in [model.name for model in kiln.models()]

    scores = kiln.score(job, [WHEELS[0], nx.DiGraph([(0, 1)])], seed=1)
    assert scores.log_likelihood[0] < 0
    assert np.isnan(scores.log_likelihood[1])
    assert "directed" in scores.reason[1]
    assert scores.attrs == {"version": 1, "seed": 1}

    assert kiln.evaluate(WHEELS, WHEELS).mmd.degree == pytest.approx(0)
    judged = kiln.evaluate(WHEELS, model=job, count=8, kernel="tv", skip_spectra=True)
    assert judged.generated.graphs == 8
    assert list(judged.to_pandas()) == ["degree", "clustering", "orbit"]
    assert "erdos_renyi" in repr(judged)

    assert kiln.download_model("wheels", tmp_path / "model.pt") == 1
    assert zipfile.ZipFile(tmp_path / "model.pt").testzip() is None
    assert kiln.delete_model(job) == [1]
    with pytest.raises(graphkiln.NotFoundError, match="wheels"):
        kiln.download_model("wheels", tmp_path / "gone.pt")
    assert [path.name for path in tmp_path.iterdir()] == ["model.pt"]


def test_large_sets_go_up_unseen_and_leave_nothing(kiln):
    rings = many_rings()
    assert kiln.score("grid", rings, orders=1).nodes.tolist() == [20] * 60
    first, again = (
        kiln.train("graphrnn", "rings", rings, steps=2, head="mlp", request_id="once")
        for _ in range(2)
    )
    assert first.id == again.id
    with pytest.raises(graphkiln.NotFoundError):
        kiln.score("absent", rings)
    uploads = [dataset for dataset in kiln.datasets() if dataset.name.startswith("upload-")]
    assert all(dataset.name == first.dataset.name for dataset in uploads)


def test_a_stored_dataset_is_named_in_place_of_graphs(kiln):
    dataset = kiln.put_dataset("wheels", iter(WHEELS))
    assert kiln.dataset("wheels").summary.graphs == len(WHEELS)
    by_name, by_message, inline = (
        kiln.score("grid", data, seed=1) for data in ("wheels@1", dataset, WHEELS)
    )
    assert by_name.equals(inline)
    assert by_message.equals(inline)
    assert kiln.delete_dataset("wheels", all_versions=True) == [1]


def test_a_cancelled_job_raises(kiln):
    job = kiln.train("graphrnn", "endless", WHEELS, steps=10**9, wait=False)
    with pytest.raises(ValueError, match="published no model"):
        kiln.generate(job)
    kiln.cancel_job(job)
    with pytest.raises(graphkiln.CancelledError):
        kiln.watch_job(job.id)


def test_the_servers_complaint_is_the_exception(kiln):
    with pytest.raises(graphkiln.InvalidArgumentError, match="count is 2000000000"):
        kiln.generate("grid", 2 * 10**9)
    with pytest.raises(TypeError, match="reads no files"):
        kiln.score("grid", "data/graphs.g6")
