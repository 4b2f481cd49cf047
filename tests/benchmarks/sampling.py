"""Times GenerateGraphs on Grid against the paper's model in eager PyTorch."""

import json
import subprocess
from dataclasses import dataclass
from functools import partial
from statistics import median

from models.pretrained import synthesize
from tests.benchmarks import sampling_peer
from tests.support.harness import BUILD, Server, print_table, seconds, server

PEER_BATCHES = [256, 1024, 2048, 4096]


@dataclass(frozen=True)
class Timing:
    median_seconds: float
    mean_nodes: float


def time_calls(running: Server, model: str, count: int, calls: int, options: str = "") -> Timing:
    client = BUILD / "tests" / "bin" / "sampling_client"
    arguments = [str(client), running.address, model, str(count), str(calls), options]
    return Timing(**json.loads(subprocess.check_output(arguments)))


def run() -> None:
    sampling_peer.sample(1)
    peer_latency = median(seconds(partial(sampling_peer.sample, 1)) for _ in range(3))
    peer_rate, peer_batch = max(
        (batch / seconds(partial(sampling_peer.sample, batch)), batch) for batch in PEER_BATCHES
    )
    peer = f"PyTorch, best batch ({peer_batch})"
    rows = [[peer, "", f"{peer_rate:,.0f}", "1x", f"{1000 * peer_latency:,.0f} ms", "1x"]]

    with server() as running:
        grids = running.scratch / "grids.g6"
        synthesize.write("grid", grids)
        for head in ["rnn", "mlp"]:
            options = ["--head", head, "--window", sampling_peer.WINDOW, "--steps", 2500]
            running.run("train", "graphrnn", head, "--graphs", grids, *options, "--seed", 1)
        for head, model, count in [
            ("frontier", "grid", 20_000),
            ("rnn", "rnn", 3000),
            ("mlp", "mlp", 3000),
        ]:
            bulk = time_calls(running, model, count, calls=3)
            rate = count / bulk.median_seconds
            latency = time_calls(running, model, 1, calls=501).median_seconds
            throughput = [f"{bulk.mean_nodes:.0f}", f"{rate:,.0f}", f"{rate / peer_rate:.1f}x"]
            one_graph = [f"{1000 * latency:.2f} ms", f"{peer_latency / latency:,.0f}x"]
            rows.append([f"`{head}`", *throughput, *one_graph])
    print_table(["Grid", "Mean nodes", "Graphs/s", "Speed-up", "One graph", "Speed-up"], rows)
