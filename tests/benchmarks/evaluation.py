"""Times `graphkiln evaluate` against NetworkX with NumPy, on 1,024 proteins."""

from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import networkx as nx

from tests.benchmarks import evaluation_peer
from tests.support.harness import Server, print_table, public_data, seconds, server

COUNT = 1024
RUNS = 3


def write_proteins(path: Path) -> None:
    """Repeats lose an edge, because Graphkiln would describe an exact copy only once."""
    lines = public_data("graph-sets/protein-train.g6").read_bytes().split()
    for line in list(islice(cycle(lines), COUNT - len(lines))):
        graph = nx.from_graph6_bytes(line)
        graph.remove_edge(*next(iter(graph.edges)))
        lines.append(nx.to_graph6_bytes(graph, header=False).strip())
    path.write_bytes(b"\n".join(lines) + b"\n")


def compare(running: Server, reference: Path, generated: Path, *, spectra: bool) -> list[str]:
    """Both sides read the files. Only Graphkiln also finds the shares and the baselines."""
    flags = ["--reference", reference, "--generated", generated]
    evaluate = partial(running.json, "evaluate", *flags, *([] if spectra else ["--skip-spectra"]))
    result = evaluate()
    assert result["generated"]["unique"] == 1, "copies would flatter Graphkiln"
    ours = median(seconds(evaluate) for _ in range(RUNS))

    expected: dict[str, float] = {}
    peer = seconds(
        lambda: expected.update(evaluation_peer.mmd(reference, generated, spectra=spectra))
    )
    error = max(abs(result["mmd"][name] - value) for name, value in expected.items())
    assert error < 1e-6, f"{result['mmd']} differs from the peer's {expected}"
    name = "With spectra" if spectra else "Without spectra"
    return [name, f"{peer:.2f} s", f"{ours:.3f} s", f"{peer / ours:.1f}x", f"{error:.0e}"]


def run() -> None:
    reference = public_data("graph-sets/protein-test.g6")
    with server() as running:
        generated = running.scratch / "proteins.g6"
        write_proteins(generated)
        rows = [compare(running, reference, generated, spectra=on) for on in (False, True)]
    print_table(["1,024 proteins", "NetworkX", "Graphkiln", "Speed-up", "Largest difference"], rows)
