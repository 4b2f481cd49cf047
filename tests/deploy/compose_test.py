"""Compose reads deploy/compose.yaml. That needs no Docker engine, and starts nothing."""

import json
import os
from pathlib import Path

import pytest

from tests.deploy.support import DEPLOY, output

SECRETS = {"GRAPHKILN_TOKEN": "token", "GRAFANA_PASSWORD": "password"}


def read_services(variables):
    command = ["docker-compose", "--file", DEPLOY / "compose.yaml", "config", "--format", "json"]
    return json.loads(output(*command, env=os.environ | variables))["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_there_is_no_default_secret(missing):
    with pytest.raises(AssertionError, match=f"required variable {missing}"):
        read_services(SECRETS | {missing: ""})


def test_ports_stay_on_loopback_and_mounted_files_exist():
    services = read_services(SECRETS)
    assert set(services) == {"graphkiln", "prometheus", "grafana"}
    assert services["graphkiln"]["environment"] == {"GRAPHKILN_TOKEN": "token"}
    for service in services.values():
        assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
        for volume in service["volumes"]:
            assert volume["type"] == "volume" or Path(volume["source"]).exists()
