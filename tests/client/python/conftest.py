import pytest

import graphkiln
import graphkiln.weights
from tests.support.harness import server


@pytest.fixture(scope="session")
def running():
    with server() as started:
        yield started


@pytest.fixture(scope="session")
def kiln(running):
    with graphkiln.Client(running.address) as client:
        yield client


@pytest.fixture(scope="session")
def publish(running):
    def save_and_import(name, weights):
        graphkiln.weights.save(weights, running.scratch / "model.weights")
        return running.import_model(name, running.scratch / "model.weights")

    return save_and_import
