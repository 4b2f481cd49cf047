"""Two servers share a store behind nginx, and one of them goes away under load."""

import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import numpy as np
import pytest

import graphkiln
from graphkiln.errors import AccessError, UnavailableError
from tests.deploy.balancer import balancer
from tests.deploy.support import free_port, output
from tests.operations.support import children, connect, wheels
from tests.support import harness
from tests.support.harness import wait_for

TOKEN = "secret"
CLIENTS = 4
MOST_CALLS = 20_000


class Replicas(ExitStack):
    """As pods do, the servers have one port and an address each."""

    def __init__(self, folder):
        super().__init__()
        self.store = folder / "store"
        self.port = free_port()
        self.hosts = []
        self.servers = []
        self.address = None

    def add(self):
        host = f"127.0.0.{len(self.servers) + 1}"
        flags = ["--workers", 1, "--job-threads", 1, "--drain-delay", 60]
        starting = harness.server(
            *flags,
            listen=f"{host}:{self.port}",
            store=self.store,
            variables={"GRAPHKILN_TOKEN": TOKEN},
        )
        server = self.enter_context(starting)
        self.callback(server.process.kill)
        self.servers.append(server)
        self.hosts.append(host)
        return server

    def connect(self, token=TOKEN, **settings):
        client = graphkiln.Client(self.address, token=token, progress=False, **settings)
        return self.enter_context(client)


@pytest.fixture
def replicas(tmp_path):
    with Replicas(tmp_path) as running:
        running.add()
        running.add()
        running.address = running.enter_context(balancer(running.hosts, running.port, tmp_path))
        # nginx listens before it has heard from DNS.
        running.connect(retries=8).check_health()
        yield running


def calls(server):
    return server.metrics().get('graphkiln_requests_total{code="OK",method="GenerateGraphs"}', 0)


def wait_for_calls(server, more=30):
    goal = calls(server) + more
    wait_for(lambda: calls(server) >= goal)


@contextmanager
def load(kiln):
    """Checks every reply. Yields the list that calls which were UNAVAILABLE are added to."""

    def edges(seed):
        return list(kiln.generate("grid", 1, seed=seed)[0].edges)

    expected = [edges(seed) for seed in range(CLIENTS)]
    failures = []
    enough = threading.Event()

    def keep_calling(seed):
        for _ in range(MOST_CALLS):
            if enough.is_set():
                return
            try:
                assert edges(seed) == expected[seed]
            except UnavailableError as error:
                failures.append(error)

    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = [threads.submit(keep_calling, seed) for seed in range(CLIENTS)]
        try:
            yield failures
        finally:
            enough.set()
            for client in clients:
                client.result()


def test_a_kill_breaks_only_the_calls_in_flight(replicas):
    doomed, survivor = replicas.servers
    with load(replicas.connect(retries=0)) as failures:
        # One connection reaches both.
        wait_for_calls(doomed)
        wait_for_calls(survivor)
        doomed.process.kill()
        doomed.process.wait()
        wait_for_calls(survivor, 100)
    # Each client had a call in flight, and may then have met a connection that nginx had kept.
    assert len(failures) <= 2 * CLIENTS, failures


def test_a_rolling_update_breaks_no_call(replicas):
    old, _ = replicas.servers
    with load(replicas.connect(retries=0)) as failures:
        wait_for_calls(old)
        new = replicas.add()
        wait_for_calls(new)

        # As Kubernetes does it. The old server takes calls for as long as they still come.
        old.process.terminate()
        replicas.hosts.pop(0)

        def old_gets_none():
            before = calls(old)
            wait_for_calls(new)
            return calls(old) == before

        wait_for(old_gets_none)
        old.process.kill()
        wait_for_calls(new)
    assert not failures


def watch_in_python(replicas, job):
    return replicas.connect().watch_job(job).model_version


def watch_with_the_command(replicas, job):
    command = [harness.BUILD / "bin/graphkiln", "--server", replicas.address, "--json"]
    report = output(*command, "jobs", "watch", job.id, env={"GRAPHKILN_TOKEN": TOKEN})
    return json.loads(report)["model_version"]


def test_a_job_and_its_watchers_move_when_their_server_is_killed(replicas):
    kiln = replicas.connect()
    job = kiln.train("graphrnn", "wheels", wheels(), steps=100, wait=False)
    [owner] = wait_for(lambda: [server for server in replicas.servers if children(server.pid)])
    [other] = [server for server in replicas.servers if server is not owner]
    # Frozen, the job can't finish before the kill.
    [child] = children(owner.pid)
    os.kill(child, signal.SIGSTOP)

    def in_flight(servers):
        return sum(server.metrics()["graphkiln_requests_in_flight"] for server in servers)

    with ThreadPoolExecutor(4) as threads:
        wait_for(lambda: not in_flight(replicas.servers))
        watchers = []
        try:
            for watch in [watch_in_python] * 2 + [watch_with_the_command] * 2:
                watchers.append(threads.submit(watch, replicas, job))
                wait_for(lambda: in_flight(replicas.servers) == len(watchers))
            assert in_flight([owner]) == 2
            assert not children(other.pid)
        finally:
            owner.process.kill()
            owner.process.wait()
            # If it was frozen before it tied its life to the server's, it still holds the job.
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGCONT)
    assert [watcher.result() for watcher in watchers] == [1] * 4
    assert [path.name for path in (replicas.store / "models/wheels").iterdir()] == ["1"]
    assert len(kiln.generate("wheels", 2)) == 2


def test_the_token_and_a_large_upload_pass_through(replicas):
    with pytest.raises(AccessError):
        replicas.connect(token="wrong").models()
    kiln = replicas.connect(retries=0)
    nodes = np.arange(10_000)
    features = np.random.default_rng(1).random((len(nodes), 200), dtype=np.float32)
    ring = graphkiln.as_graph(np.stack([nodes, np.roll(nodes, 1)], axis=1), features=features)
    kiln.put_dataset("ring", ring)
    for server in replicas.servers:
        with connect(server, token=TOKEN) as direct:
            assert direct.dataset("ring").summary.edges == len(nodes)
