"""Trains the bundled models again, on synthetic graphs: make pretrained."""

from pathlib import Path

from models.pretrained import synthesize
from tests.support.harness import server

STEPS = 6000

with server() as running:
    for name in synthesize.RECIPES:
        graphs = running.scratch / f"{name}.g6"
        synthesize.write(name, graphs)
        running.run("train", "graphrnn", name, "--graphs", graphs, "--steps", STEPS, "--seed", 1)
        running.run("models", "download", name, "--out", Path(__file__).parent / f"{name}.pt")
