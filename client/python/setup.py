"""Generates the messages before any build, and requires the Protobuf runtime that they need."""

import runpy
from pathlib import Path

from setuptools import setup

messages = runpy.run_path(str(Path(__file__).with_name("generate_messages.py")))
# A source distribution has the messages, and no protos.
if messages["PROTOS"].is_dir():
    messages["generate"]()

setup(
    install_requires=[
        "grpcio>=1.62",
        "networkx>=3.0",
        "numpy>=1.26",
        "pandas>=2.1",
        messages["protobuf_requirement"](),
        "scipy>=1.11",
        "tqdm>=4.66",
        "typing-extensions>=4.7",
    ]
)
