"""A fresh clone of the last commit runs `make demo`. It installs and compiles everything anew."""

import os
import subprocess
from xml.etree import ElementTree

from tests.support.harness import ROOT

# Through these, the make that runs this test would lend the clone its own environments.
INHERITED = {"ENVIRONMENTS", "MAKEFLAGS", "MAKELEVEL"}


def test_a_fresh_clone_runs_the_demo(tmp_path):
    clone = tmp_path / "graphkiln"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    variables = {name: value for name, value in os.environ.items() if name not in INHERITED}
    variables["CCACHE_DIR"] = str(tmp_path / "ccache")
    subprocess.run(["make", "demo"], cwd=clone, env=variables, check=True)

    assert ElementTree.parse(clone / "demo" / "samples.svg").find(".//{*}path") is not None
    assert (clone / "demo" / "report.html").stat().st_size > 0
    assert [path.name for path in (clone / ".env").iterdir()] == ["build"]
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""
