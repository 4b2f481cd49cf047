"""Stores in each format that there has been, which must still open whole."""

import json
import shutil
from pathlib import Path

import pytest

from graphkiln.v1.job_pb2 import JOB_STATE_QUEUED, JOB_STATE_SUCCEEDED
from tests.operations.make_fixture import answers
from tests.operations.support import FAMILIES, connect, log_lines, run
from tests.support.harness import server

FIXTURES = sorted((Path(__file__).parent / "fixtures").iterdir())


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_a_stored_fixture_opens_whole_and_answers_as_it_did(fixture, tmp_path):
    store = shutil.copytree(fixture / "store", tmp_path / "store")
    recorded = json.loads((fixture / "answers.json").read_text())
    with server("--role", "serve", store=store) as running:
        kiln = connect(running)
        assert set(FAMILIES) <= {model.name for model in kiln.models() if model.manifest.network}
        assert kiln.aliases() == {"gcn@stable": 1}
        found = answers(kiln)
        for name, values in recorded.items():
            # Rounding differs between instruction sets.
            assert found[name] == pytest.approx(values, rel=1e-3, abs=1e-4), name
        assert kiln.dataset("caves@2").summary.edges == kiln.dataset("caves@1").summary.edges + 1
        unfinished, *finished = kiln.jobs()
        assert [job.state for job in finished] == [JOB_STATE_SUCCEEDED] * len(FAMILIES)
        assert unfinished.state == JOB_STATE_QUEUED

        with server("--role", "train", store=store):
            history = kiln.model(kiln.watch_job(unfinished.id)).manifest.history
        assert history[-1].step == 300
        assert {line["level"] for line in log_lines(running)} == {"info"}


def test_a_store_from_a_newer_server_is_left_alone(tmp_path):
    (tmp_path / "format").write_text("graphkiln store 99\n")
    result = run("graphkiln-server", "--store", tmp_path, "--listen", "127.0.0.1:0")
    assert result.returncode == 1 and "upgrade" in result.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["format"]
