import pytest

import graphkiln
from tests.support.harness import server


@pytest.fixture(scope="session")
def running():
    with server() as started:
        yield started


@pytest.fixture(scope="session")
def kiln(running):
    with graphkiln.Client(running.address) as client:
        yield client
