"""A real Prometheus, with the shipped configuration, scrapes a busy server."""

import json
import re
import shutil

import pytest

from tests.deploy.support import DEPLOY, fetch, output, prometheus, replaced
from tests.operations.support import ENDLESS, caves, connect, wheels
from tests.support import harness

ALERTS = (DEPLOY / "prometheus/alerts.yml").read_text()
RULE_TESTS = harness.ROOT / "tests/deploy/alerts_test.yml"
DASHBOARD = json.loads((DEPLOY / "grafana/graphkiln.json").read_text())

needs_promtool = pytest.mark.skipif(
    not shutil.which("promtool"), reason="install Debian's prometheus; conda-forge's lacks promtool"
)


def ask_everything(kiln):
    kiln.score("grid", kiln.generate("grid", 2))
    kiln.embed("caves", caves())
    kiln.classify("caves", caves())


@pytest.fixture(scope="module")
def server():
    with harness.server("--job-threads", 1) as running, connect(running) as kiln:
        kiln.train("graphsage", "caves", caves(), steps=5)
        kiln.train("graphrnn", "endless", wheels(), steps=ENDLESS, wait=False)
        ask_everything(kiln)
        harness.wait_for(
            lambda: 'graphkiln_job_loss{data="training",rank="0"}' in running.metrics()
        )
        yield running


@pytest.fixture(scope="module")
def api(server, tmp_path_factory):
    shipped = (DEPLOY / "prometheus/prometheus.yml").read_text()
    configuration = replaced(shipped, {"graphkiln:9464": server.metrics_address})
    with prometheus(configuration, tmp_path_factory.mktemp("prometheus")) as call:
        harness.wait_for(lambda: call("query", query="up == 1")["result"], interval=0.2)
        yield call


def test_every_query_of_the_dashboard_has_data(server, api):
    def lacks_data(query):
        query = query.replace("$instance", server.metrics_address)
        series = api("query", query=query.replace("$__rate_interval", "1m"))["result"]
        return not series or any(one["value"][1] == "NaN" for one in series)

    queries = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
    assert len(queries) > 20

    def all_have_data():
        ask_everything(kiln)
        queries[:] = filter(lacks_data, queries)
        return not queries

    with connect(server) as kiln:
        try:
            harness.wait_for(all_have_data, patience=60, interval=0.5)
        except TimeoutError:
            pytest.fail(f"no data for {queries}")


def test_the_dashboard_lists_the_servers(server, api):
    query = DASHBOARD["templating"]["list"][1]["query"]
    metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", query).groups()
    assert api(f"label/{label}/values", **{"match[]": metric}) == [server.metrics_address]


def test_alerts_read_metrics_that_exist(api):
    assert set(re.findall(r"graphkiln_\w+", ALERTS)) <= set(api("label/__name__/values"))


def test_a_damaged_model_raises_its_alert_and_no_other(server, api):
    def firing():
        alerts = api("alerts")["alerts"]
        return {alert["labels"]["alertname"] for alert in alerts if alert["state"] == "firing"}

    assert not firing()
    damaged = server.scratch / "damaged"
    damaged.mkdir()
    (damaged / "model.pt").write_text("not an archive")
    damaged.rename(server.store / "models/grid/2")
    assert harness.wait_for(firing, interval=0.2) == {"GraphkilnModelRefused"}


@needs_promtool
def test_metrics_follow_the_naming_rules(server):
    page = fetch(f"http://{server.metrics_address}/metrics")
    assert "graphkiln_request_duration_seconds_bucket" in page
    output("promtool", "check", "metrics", input=page)


@needs_promtool
def test_configuration_and_rules_are_valid():
    report = output("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
    assert f"{ALERTS.count('- alert:')} rules found" in report


@needs_promtool
def test_each_alert_fires_when_it_should():
    names = set(re.findall(r"alert: (\w+)", ALERTS))
    assert names == set(re.findall(r'alertname="(\w+)"', RULE_TESTS.read_text()))
    output("promtool", "test", "rules", RULE_TESTS)
