"""Tokens, TLS, retries, deadlines and Ctrl-C, against a server that each test scripts."""

import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import networkx as nx
import pytest

import graphkiln
from graphkiln.v1 import graph_service_pb2 as api
from graphkiln.v1 import job_pb2
from graphkiln.v1 import store_service_pb2 as store

UNAVAILABLE = grpc.StatusCode.UNAVAILABLE
ONE_GRAPH = api.GenerateGraphsResponse(chunk={"graphs": [{"node_count": 1}]})


@contextmanager
def scripted(credentials=None, **methods):
    """Each method takes an iterator of raw requests and the context, and yields its replies."""

    class Handler(grpc.GenericRpcHandler):
        def service(self, details):
            method = methods[details.method.rpartition("/")[2]]
            return grpc.stream_stream_rpc_method_handler(
                method, response_serializer=lambda reply: reply.SerializeToString()
            )

    with ThreadPoolExecutor(4) as threads:
        server = grpc.server(threads, [Handler()])
        if credentials is None:
            port = server.add_insecure_port("127.0.0.1:0")
        else:
            port = server.add_secure_port("127.0.0.1:0", credentials)
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()


def needs_token(_, context):
    if dict(context.invocation_metadata()).get("authorization") != "Bearer sesame":
        context.abort(grpc.StatusCode.UNAUTHENTICATED, "wrong token")
    yield ONE_GRAPH


def test_the_address_and_token_come_from_the_environment(monkeypatch):
    with scripted(GenerateGraphs=needs_token) as address:
        monkeypatch.setenv("GRAPHKILN_SERVER", address)
        monkeypatch.setenv("GRAPHKILN_TOKEN", "sesame\n")
        assert len(graphkiln.Client().generate("m")) == 1
        with pytest.raises(graphkiln.AccessError, match=r"wrong token.*GRAPHKILN_TOKEN"):
            graphkiln.Client(token="other").generate("m")


def self_signed(folder, name):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = (
        f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name}"
    )
    names = ["-addext", f"subjectAltName=DNS:{name}"]
    files = ["-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    return certificate, key


@pytest.mark.parametrize("mutual", [False, True])
def test_tls_checks_the_certificates(tmp_path, mutual):
    authority, server_key = self_signed(tmp_path, "kiln.test")
    certificate, key = self_signed(tmp_path, "client.test")
    credentials = grpc.ssl_server_credentials(
        [(server_key.read_bytes(), authority.read_bytes())],
        certificate.read_bytes() if mutual else None,
        require_client_auth=mutual,
    )
    with scripted(credentials, GenerateGraphs=needs_token) as address:

        def generate(tls):
            return graphkiln.Client(address, token="sesame", tls=tls, retries=0).generate("m")

        anonymous = graphkiln.Tls(authority, server_name="kiln.test")
        known = graphkiln.Tls(authority.read_bytes(), certificate, key, "kiln.test")
        assert len(generate(known if mutual else anonymous)) == 1
        misnamed = graphkiln.Tls(authority, certificate, key, "other.test")
        for tls in [False, True, misnamed] + [anonymous] * mutual:
            with pytest.raises(graphkiln.UnavailableError):
                generate(tls)


def test_no_server_is_explained():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"no server answers at {address}"):
            graphkiln.Client(address, retries=1).check_health()


class Flaky:
    """Is unavailable once, after reading its request and sending `before`."""

    def __init__(self, before=(), after=()):
        self.before, self.after, self.requests = before, after, []

    def __call__(self, requests, context):
        self.requests.append(list(requests))
        if len(self.requests) == 1:
            yield from self.before
            context.abort(UNAVAILABLE, "busy")
        yield from self.after


def test_a_stream_is_retried_only_before_its_first_reply():
    early, late = Flaky(after=[ONE_GRAPH]), Flaky([ONE_GRAPH], [ONE_GRAPH])
    with scripted(GenerateGraphs=early) as address:
        assert len(graphkiln.Client(address).generate("m")) == 1
    with scripted(GenerateGraphs=late) as address, pytest.raises(ConnectionError, match="busy"):
        graphkiln.Client(address).generate("m", 2)
    assert (len(early.requests), len(late.requests)) == (2, 1)


def test_a_change_that_may_have_happened_is_not_repeated():
    methods = {"AppendDataset": Flaky(), "PutDataset": Flaky(), "DeleteModel": Flaky()}
    with scripted(**methods) as address:
        kiln = graphkiln.Client(address)
        for change in (kiln.append_dataset, kiln.put_dataset):
            with pytest.raises(graphkiln.UnavailableError):
                change("d", nx.path_graph(2))
        with pytest.raises(graphkiln.UnavailableError):
            kiln.delete_model("m@1")
    assert [len(method.requests) for method in methods.values()] == [1, 1, 1]


def test_training_repeats_its_request_id_and_picks_the_job_up_again(caplog):
    running = {"id": "j", "model": "m", "state": job_pb2.JOB_STATE_RUNNING, "notes": ["first"]}
    done = running | {"state": job_pb2.JOB_STATE_SUCCEEDED, "notes": ["first", "second"]}
    train = Flaky(after=[api.TrainResponse(job=running)])
    watch = Flaky([store.WatchJobResponse(job=running)], [store.WatchJobResponse(job=done)])
    with scripted(Train=train, WatchJob=watch) as address:
        job = graphkiln.Client(address).train("graphrnn", "m", nx.path_graph(2))
    assert job.state == job_pb2.JOB_STATE_SUCCEEDED
    assert train.requests[0] == train.requests[1]
    assert api.TrainRequest.FromString(train.requests[0][0]).request_id
    assert caplog.messages == ["m: first", "m: second"]


class Hanging:
    """Answers nothing until the client gives up, and may press Ctrl-C for it."""

    def __init__(self, interrupt):
        self.interrupt, self.ended = interrupt, threading.Event()

    def __call__(self, requests, context):
        list(requests)
        if context.add_callback(self.ended.set):
            if self.interrupt:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            self.ended.wait()
        yield from ()


CALLS = {
    "GenerateGraphs": lambda kiln: kiln.generate("m"),
    "ListModels": lambda kiln: kiln.models(),
    "PutDataset": lambda kiln: kiln.put_dataset("d", nx.path_graph(2)),
    "WatchJob": lambda kiln: kiln.watch_job("j"),
}


@pytest.fixture
def ctrl_c():
    """A process that a shell starts in the background ignores SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("method", CALLS)
def test_ctrl_c_stops_the_call_on_the_server(method):
    hanging = Hanging(interrupt=True)
    with scripted(**{method: hanging}) as address:
        kiln = graphkiln.Client(address)
        with pytest.raises(KeyboardInterrupt) as raised:
            CALLS[method](kiln)
        assert hanging.ended.wait(30)
    assert ("cancel_job('j')" in str(vars(raised.value))) == (method == "WatchJob")


@pytest.mark.parametrize("method", CALLS)
def test_a_timeout_ends_the_call(method):
    with scripted(**{method: Hanging(interrupt=False)}) as address, pytest.raises(TimeoutError):
        CALLS[method](graphkiln.Client(address, timeout=0.05))
