import os

import pytest


@pytest.fixture
def bare_shell(tmp_path, monkeypatch):
    """An empty folder and the system's PATH. Fixtures of wider scope still get every variable."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.chdir(tmp_path)
