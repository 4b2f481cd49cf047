"""Writes the API's messages and their type stubs into graphkiln/v1."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROTOS = HERE.parent.parent / "proto" / "graphkiln" / "v1"
OUTPUT = HERE / "graphkiln" / "v1"


def generate() -> None:
    """Replaces each file in one step, since tests that run side by side all call this."""
    with tempfile.TemporaryDirectory(dir=HERE, prefix=".messages-") as folder:
        command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS.parents[1]}"]
        command += [f"--python_out={folder}", f"--pyi_out={folder}"]
        subprocess.run([*command, *map(str, PROTOS.glob("*.proto"))], check=True)
        for made in Path(folder).rglob("*_pb2.py*"):
            kept = OUTPUT / made.name
            if not kept.exists() or kept.read_bytes() != made.read_bytes():
                made.replace(kept)


def protobuf_requirement() -> str:
    """Generated code runs on its generator's version of Protobuf, up to the next major one."""
    code = (OUTPUT / "graph_pb2.py").read_text()
    ((version, major),) = re.findall(r"Protobuf Python Version: ((\d+)\.[\d.]+)", code)
    return f"protobuf>={version},<{int(major) + 2}"


if __name__ == "__main__":
    generate()
