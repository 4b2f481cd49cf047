"""Makes the store that format_test.py opens, and records what it answers.

    PYTHONPATH=.:client/python python -m tests.operations.make_fixture fixtures/format-1

A fixture stands for stores that users already have. So when a format changes, add another beside
it, and never make an old one again.
"""

import json
import shutil
import sys
from pathlib import Path

from tests.operations.support import FAMILIES, answer, caves, children, connect, cycles, data_for
from tests.support.harness import server, wait_for


def answers(kiln):
    """Numbers that depend on every model and dataset in the store."""
    found = {family: answer(kiln, family, family).ravel()[:16] for family in FAMILIES}
    found["alias"] = answer(kiln, "gcn", "gcn@stable").ravel()[:16]
    found["set"] = kiln.score("graphrnn", "cycles", seed=1)["log_likelihood"].to_numpy()
    for version in (1, 2):
        found[f"index {version}"] = kiln.embed("gcn", f"caves@{version}", ids=[0, 15]).values
    return {name: values.ravel().tolist() for name, values in found.items()}


def make(folder):
    store = folder / "store"
    with server(store=store) as running:
        kiln = connect(running)
        for bundled in kiln.models():
            kiln.delete_model(bundled)
        for family in FAMILIES:
            options = {} if family == "graphrnn" else {"dim": 8}
            kiln.train(family, family, data_for(family), steps=20, seed=1, threads=1, **options)
        kiln.set_alias("gcn", "stable")
        kiln.put_dataset("cycles", cycles())
        kiln.put_dataset("caves", caves())
        kiln.append_dataset("caves", [(0, 15)])
        (folder / "answers.json").write_text(json.dumps(answers(kiln), indent=1) + "\n")

        options = {"steps": 300, "dim": 8, "seed": 1, "threads": 1, "request_id": "unfinished"}
        job = kiln.train("graphsage", "unfinished", "caves", wait=False, **options)
        wait_for(lambda: children(running.pid))  # Stopping the server makes it save a snapshot.
    assert (store / "jobs" / job.id / "snapshot").exists(), "the job ended too soon"
    shutil.rmtree(store / "staging")


if __name__ == "__main__":
    make(Path(__file__).parent / sys.argv[1])
