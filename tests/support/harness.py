"""For Python tests and benchmarks: a real server, the command, the public data and a stopwatch."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GRAPHKILN_BUILD", ROOT / "build"))
DATA = Path(os.environ.get("GRAPHKILN_DATA", ROOT.parent / "shared" / "data"))


class NoDataError(Exception):
    """A benchmark needs public data that isn't on this machine."""


def public_data(name: str) -> Path:
    path = DATA / name
    if not path.exists():
        raise NoDataError(f"{name} is not in {DATA}; set GRAPHKILN_DATA")
    return path


def _output(*command: object) -> str:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(result.stderr)
    return result.stdout


@dataclass(frozen=True)
class Server:
    address: str
    pid: int
    store: Path
    scratch: Path

    def run(self, *arguments: object) -> str:
        """Runs the graphkiln command against this server, and returns its standard output."""
        return _output(BUILD / "bin" / "graphkiln", "--server", self.address, *arguments)

    def import_model(self, name: str, file: Path) -> str:
        """Runs `graphkiln-server import` on this server's store, and returns NAME@VERSION."""
        return _output(
            BUILD / "bin" / "graphkiln-server", "import", name, file, "--store", self.store
        ).strip()

    def json(self, *arguments: object) -> Any:
        return json.loads(self.run("--json", *arguments))


@contextmanager
def server(*flags: str, store: Path | None = None) -> Iterator[Server]:
    """Runs a server on a free loopback port, over a new store by default."""
    with tempfile.TemporaryDirectory(prefix="graphkiln-") as folder:
        scratch = Path(folder)
        store = store or scratch / "store"
        log = scratch / "server.log"
        command = [str(BUILD / "bin" / "graphkiln-server"), "--store", str(store), *flags]
        command += ["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]
        with (
            log.open("w") as errors,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
        ):
            try:
                assert process.stdout is not None
                ready = re.search(r"listening on ([^,\s]+)", process.stdout.readline())
                if ready is None:
                    raise RuntimeError(f"the server didn't start: {log.read_text()}")
                yield Server(ready[1], process.pid, store, scratch)
            finally:
                process.terminate()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Prints a Markdown table."""
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
