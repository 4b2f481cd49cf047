import os
import runpy

import pytest

from tests.support.harness import BUILD, ROOT

EXAMPLES = sorted((ROOT / "client" / "python" / "examples").glob("*.py"))
# What each one prints when it has worked.
RESULTS = {
    "generate": "MMD from the reference graphs",
    "classify": "a newcomer joins Officer",
    "import_pyg": "PyG and the server agree: True",
    "molecules": "100 of 100 are valid",
}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_the_example_runs(example, running, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHKILN_SERVER", running.address)
    monkeypatch.setenv("GRAPHKILN_STORE", str(running.store))
    monkeypatch.setenv("PATH", str(BUILD / "bin"), prepend=os.pathsep)
    runpy.run_path(str(example))
    assert RESULTS[example.stem] in capsys.readouterr().out
