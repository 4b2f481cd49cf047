"""The time and the memory that GraphGAN takes."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.link_support import write_million_nodes
from tests.benchmarks.memory import peak_megabytes
from tests.support.harness import Server, print_table, public_data, server


def job_megabytes(running: Server) -> float:
    """The peak so far of the server's child, or 0 if there is none."""
    with contextlib.suppress(OSError, AssertionError):
        for thread in Path(f"/proc/{running.pid}/task").iterdir():
            for child in (thread / "children").read_text().split():
                return peak_megabytes(int(child))
    return 0


def measure(name: str, edges: Path, *flags: str) -> list[str]:
    with server() as running, ThreadPoolExecutor() as threads:
        start = time.perf_counter()
        training = threads.submit(
            running.run, "train", "graphgan", "m", "--edges", edges, "--seed", 1, *flags
        )
        job = 0.0
        while not training.done():
            job = max(job, job_megabytes(running))
            time.sleep(0.05)
        taken = time.perf_counter() - start
        training.result()
        running.run("links", "m", "--ids", 1, "--top", 10)
        scores = running.json("models", "show", "m")["manifest"]["scores"]
        return [
            name,
            f"{taken:.0f}",
            f"{job:,.0f} MB",
            f"{peak_megabytes(running.pid):,.0f} MB",
            f"{scores['start_validation_auc']:.4f} to {scores['validation_auc']:.4f}",
        ]


def astro() -> list[str]:
    return measure("ca-AstroPh", public_data("files/ca-AstroPh.mtx"))


def million() -> list[str]:
    with TemporaryDirectory() as folder:
        write_million_nodes(Path(folder) / "edges.csv")
        return measure("1M nodes", Path(folder) / "edges.csv", "--time-budget", "2m")


def run() -> None:
    print_table(["Graph", "Seconds", "Job", "Server", "Validation AUC"], [astro(), million()])
