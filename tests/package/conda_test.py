"""The conda package that `make package` built, in new environments outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import networkx as nx
import pytest

from tests.support.harness import BUILD, ROOT, server

pytestmark = pytest.mark.usefixtures("bare_shell")

BUILD_ENV = os.environ.get("BUILD_ENV", ROOT / ".env" / "build")


@contextmanager
def environment(*others):
    with tempfile.TemporaryDirectory(prefix="graphkiln-") as folder:
        packages = [f"{(ROOT / 'dist' / 'conda').as_uri()}::graphkiln", *others]
        spec, prefix = Path(folder) / "spec.yml", Path(folder).resolve() / "prefix"
        spec.write_text("dependencies:\n" + "".join(f"  - {name}\n" for name in packages))
        subprocess.run([ROOT / "scripts" / "create-environment", spec, prefix], check=True)
        yield prefix


@pytest.fixture(scope="module")
def installed():
    with environment() as prefix:
        yield prefix


@pytest.fixture(scope="module")
def with_compiler():
    with environment("cxx-compiler", "cmake", "ninja") as prefix:
        yield prefix


def own_files(prefix):
    (record,) = (prefix / "conda-meta").glob("graphkiln-*.json")
    return json.loads(record.read_text())["files"]


def test_every_file_has_our_name_and_none_names_a_build_path(installed):
    for name in own_files(installed):
        assert re.match(r"(bin/|include/|lib/lib|lib/cmake/|share/)graphkiln", name)
        contents = (installed / name).read_bytes()
        for path in ROOT, BUILD, BUILD_ENV:
            assert os.fsencode(path) + b"/" not in contents, name


def test_the_protos_compile_by_themselves(installed):
    protos = installed / "share" / "graphkiln" / "proto"
    names = [path.relative_to(ROOT / "proto") for path in (ROOT / "proto").rglob("*.proto")]
    subprocess.run([installed / "bin" / "protoc", "-I", protos, "-o", "api", *names], check=True)


def test_the_main_jobs_run(installed):
    with server(prefix=installed) as running:
        running.run("generate", "community", "--count", 20, "--seed", 1, "--out", "given.g6")
        running.run("train", "graphrnn", "mine", "--graphs", "given.g6", "--steps", 5)
        running.run("generate", "mine", "--count", 4, "--out", "samples.g6")
        scores = running.json("evaluate", "--reference", "given.g6", "--generated", "samples.g6")

        running.run("generate", "grid", "--seed", 1, "--out", "edges.parquet")
        running.run("train", "graphsage", "sage", "--edges", "edges.parquet", "--steps", 5)
        running.run("embed", "sage", "--edges", "edges.parquet", "--out", "vectors.csv")
        nodes = running.json("inspect", "edges.parquet")["nodes"]
        libraries = re.findall(r"/\S+\.so\S*", Path(f"/proc/{running.pid}/maps").read_text())

    assert len(nx.read_graph6("samples.g6")) == 4
    assert scores["mmd"]["degree"] > 0
    assert len(Path("vectors.csv").read_text().splitlines()) == 1 + nodes
    from_the_system = {Path(path).name for path in libraries if installed not in Path(path).parents}
    glibc = r"ld-linux.*|lib(c|dl|m|mvec|pthread|resolv|rt|util)\.so.*"
    assert [name for name in from_the_system if not re.fullmatch(glibc, name)] == []


def test_a_cmake_project_links_the_client(with_compiler, monkeypatch):
    monkeypatch.setenv("PATH", f"{with_compiler / 'bin'}:{os.defpath}")
    shutil.copytree(Path(__file__).with_name("consumer"), "source")
    subprocess.run(["cmake", "-S", "source", "-B", "build", "-G", "Ninja"], check=True)
    subprocess.run(["cmake", "--build", "build"], check=True)
    with server(prefix=with_compiler) as running:
        subprocess.run(["build/consumer", running.address, "theirs.parquet"], check=True)
        running.run("generate", "grid", "--seed", 1, "--out", "ours.parquet")
    assert Path("theirs.parquet").read_bytes() == Path("ours.parquet").read_bytes()


def test_the_headers_need_none_that_is_left_out(with_compiler):
    headers = [name for name in own_files(with_compiler) if name.startswith("include/")]
    assert "include/graphkiln/client/cpp/client.h" in headers
    paths = [with_compiler / name for name in headers]
    Path("all.cc").write_text("".join(f'#include "{path}"\n' for path in paths))
    compiler = [with_compiler / "bin" / "c++", "-std=c++20", "-I", with_compiler / "include"]
    subprocess.run([*compiler, "-E", "-o", os.devnull, "all.cc"], check=True)
