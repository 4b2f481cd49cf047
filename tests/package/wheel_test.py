"""The Python client, installed by pip into new virtual environments outside the checkout."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.harness import ROOT, server

PROGRAM = """
import importlib.resources, importlib.util, json, sys
import graphkiln

kiln = graphkiln.Client(sys.argv[1])
grids = kiln.generate("grid", 8, seed=1)
kiln.train("graphrnn", "mine", grids, steps=5)
print(json.dumps({
    "file": graphkiln.__file__,
    "typed": (importlib.resources.files(graphkiln) / "py.typed").is_file(),
    "torch": importlib.util.find_spec("torch") is not None,
    "edges": grids[0].number_of_edges(),
    "samples": len(kiln.generate("mine", 3)),
}))
"""


@pytest.fixture(scope="module", params=["wheel", "git"])
def python(request):
    """The git URL gives the last commit, whatever the working tree holds."""
    (wheel,) = (ROOT / "dist").glob("*.whl")
    url = f"git+{ROOT.as_uri()}#subdirectory=client/python"
    with tempfile.TemporaryDirectory(prefix="graphkiln-") as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        pip = [Path(folder) / "bin" / "pip", "install", "--quiet", "--no-compile"]
        subprocess.run([*pip, wheel if request.param == "wheel" else url], check=True, cwd=folder)
        yield Path(folder) / "bin" / "python"


def test_the_client_trains_and_generates(python, bare_shell):
    with server() as running:
        got = json.loads(subprocess.check_output([python, "-c", PROGRAM, running.address]))
        grid = running.json("generate", "grid", "--seed", 1)
    assert python.parents[1] in Path(got.pop("file")).parents
    assert got == {"typed": True, "torch": False, "edges": len(grid["edges"]), "samples": 3}
