"""Watches a job's memory while GraphSAGE trains on a million nodes."""

import re
import time
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.graphsage import write_graph
from tests.benchmarks.memory import peak_megabytes
from tests.support.harness import print_table, server


def run() -> None:
    with server() as running:
        running.run(
            "datasets", "put", "large", *write_graph(running.scratch, 1_000_000, 10_000_000)
        )
        running.run("train", "graphsage", "large", "--dataset", "large", "--steps", 300, "--detach")
        peak = 0.0
        while not (job := running.json("jobs", "list")[0]).get("model_version"):
            if job.get("error"):
                raise RuntimeError(job["error"])
            for children in Path(f"/proc/{running.pid}/task").glob("*/children"):
                with suppress(OSError, AssertionError):  # It may have just ended.
                    for child in re.findall(r"\d+", children.read_text()):
                        peak = max(peak, peak_megabytes(int(child)))
            time.sleep(0.05)
    print_table(["The job's peak resident memory"], [[f"{peak:,.0f} MB"]])
