"""What the tests of deploy/ share: other people's programs, on loopback."""

import json
import socket
import subprocess
import urllib.parse
import urllib.request
from contextlib import contextmanager

from tests.support.harness import ROOT, wait_for

DEPLOY = ROOT / "deploy"


def output(*command, **settings):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def replaced(text, replacements):
    """Adapts a shipped file to this machine."""
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def daemon(*command, ready):
    """Runs a program for the length of a block. Pytest shows its output if the test fails."""
    with subprocess.Popen(list(map(str, command))) as process:
        try:
            wait_for(lambda: process.poll() is not None or ready(), interval=0.2)
            assert process.poll() is None, f"{command[0]} didn't start"
            yield
        finally:
            process.terminate()


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
        return page.read().decode()


@contextmanager
def prometheus(configuration, folder):
    """Scrapes every second. Yields a function that calls the HTTP API."""
    (folder / "prometheus.yml").write_text(replaced(configuration, {"15s": "1s"}))
    (folder / "alerts.yml").symlink_to(DEPLOY / "prometheus/alerts.yml")
    port = free_port()
    url = f"http://127.0.0.1:{port}"

    def ready():
        try:
            return fetch(f"{url}/-/ready")
        except OSError:
            return False

    def call(path, **parameters):
        reply = fetch(f"{url}/api/v1/{path}?{urllib.parse.urlencode(parameters)}")
        return json.loads(reply)["data"]

    with daemon(
        "prometheus",
        f"--config.file={folder}/prometheus.yml",
        f"--storage.tsdb.path={folder}/data",
        f"--web.listen-address=127.0.0.1:{port}",
        ready=ready,
    ):
        yield call
