"""Watches the server's memory while it streams a million grids through the command."""

import re
from functools import partial
from pathlib import Path

from tests.support.harness import print_table, seconds, server


def peak_megabytes(pid: int) -> float:
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    assert peak is not None
    return int(peak[1]) * 1024 / 1e6


def run() -> None:
    rows = []
    with server() as running:
        for count in [10_000, 1_000_000]:
            taken = seconds(
                partial(running.run, "generate", "grid", "--count", count, "--out", "/dev/null")
            )
            peak = peak_megabytes(running.pid)
            rows.append([f"{count:,}", f"{count / taken:,.0f}", f"{peak:.0f} MB"])
    print_table(["Grids streamed", "Graphs/s", "Server's peak resident memory"], rows)
