"""A real API server takes the manifests. It has no nodes, so no pod runs."""

import json
import re
import subprocess
from contextlib import ExitStack

import pytest

from tests.deploy.support import DEPLOY, daemon, free_port, listens, output, prometheus, replaced
from tests.support import harness

KUBECONFIG = """
apiVersion: v1
kind: Config
current-context: test
contexts: [{{name: test, context: {{cluster: test, user: test, namespace: graphkiln}}}}]
users: [{{name: test, user: {{token: test-token}}}}]
clusters:
  - name: test
    cluster: {{server: "https://127.0.0.1:{port}", certificate-authority: {folder}/apiserver.crt}}
"""


class Cluster:
    def __init__(self, folder, port):
        self.kubeconfig = folder / "kubeconfig"
        self.kubeconfig.write_text(KUBECONFIG.format(port=port, folder=folder))
        self.command = ["kubectl", f"--kubeconfig={self.kubeconfig}", f"--cache-dir={folder}/cache"]

    def ready(self):
        check = subprocess.run([*self.command, "get", "--raw=/readyz"], capture_output=True)
        return check.returncode == 0

    def kubectl(self, *arguments, text=None):
        """A warning is an error, so this also refuses what is deprecated or isn't restricted."""
        flags = ["--warnings-as-errors", "--output=json"]
        return json.loads(output(*self.command, *arguments, *flags, input=text))

    def apply(self, text):
        return self.kubectl("apply", "--validate=strict", "--filename=-", text=text)

    def deploy(self, overlay):
        """Returns the objects as the API server has stored them, by kind and name."""
        items = self.apply(build(overlay))["items"]
        return {(item["kind"], item["metadata"]["name"]): item for item in items}


def build(overlay):
    return output("kustomize", "build", DEPLOY / "kubernetes" / overlay)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    etcd_port, port = free_port(), free_port()
    etcd = f"http://127.0.0.1:{etcd_port}"
    (folder / "tokens").write_text("test-token,test,test,system:masters\n")
    output("openssl", "genrsa", "-out", folder / "accounts.key")
    result = Cluster(folder, port)
    with ExitStack() as stack:
        store = daemon(
            "etcd",
            f"--data-dir={folder}/etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls=http://127.0.0.1:{free_port()}",
            ready=lambda: listens(etcd_port),
        )
        stack.enter_context(store)
        api = daemon(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            f"--cert-dir={folder}",
            f"--token-auth-file={folder}/tokens",
            f"--service-account-key-file={folder}/accounts.key",
            f"--service-account-signing-key-file={folder}/accounts.key",
            "--service-account-issuer=test",
            "--endpoint-reconciler-type=none",
            # No controller is there to make a namespace's account.
            "--disable-admission-plugins=ServiceAccount",
            ready=lambda: listens(port) and result.ready(),
        )
        stack.enter_context(api)
        yield result


def pod_of(objects, component):
    return objects["Deployment", f"graphkiln-{component}"]["spec"]["template"]


def variables_of(pod):
    return {entry["name"]: entry["value"] for entry in pod["spec"]["containers"][0]["env"]}


@pytest.mark.parametrize(
    ("right", "wrong", "error"),
    [
        ("readinessProbe", "readynessProbe", "unknown field"),
        ("minReplicas: 2", "minReplicas: 20", "minReplicas"),
        ("runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
    ],
)
def test_the_api_server_would_notice_a_mistake(cluster, right, wrong, error):
    with pytest.raises(AssertionError, match=error):
        cluster.apply(replaced(build("base"), {right: wrong}))


def test_the_gpu_overlay_changes_the_servers_alone(cluster):
    base, gpu = cluster.deploy("base"), cluster.deploy("gpu")
    assert pod_of(gpu, "balancer") == pod_of(base, "balancer")
    for role in ("serve", "train"):
        [container] = pod_of(gpu, role)["spec"]["containers"]
        assert container["image"] == "graphkiln:cuda"
        assert container["resources"]["limits"]["nvidia.com/gpu"] == "1"
        wanted = variables_of(pod_of(base, role)) | {"GRAPHKILN_DEVICE": "cuda"}
        assert variables_of(pod_of(gpu, role)) == wanted


@pytest.mark.parametrize(
    ("kind", "name", "component"),
    [
        ("Service", "graphkiln", "balancer"),
        ("Service", "graphkiln-serve", "serve"),
        ("PodDisruptionBudget", "graphkiln-balancer", "balancer"),
        ("PodDisruptionBudget", "graphkiln-serve", "serve"),
    ],
)
def test_selectors_match_the_right_pods(cluster, kind, name, component):
    objects = cluster.deploy("base")
    selector = objects[kind, name]["spec"]["selector"]
    wanted = selector.get("matchLabels", selector).items()
    for other in ("serve", "train", "balancer"):
        labels = pod_of(objects, other)["metadata"]["labels"]
        assert (wanted <= labels.items()) == (other == component)


@pytest.mark.parametrize("role", ["serve", "train"])
def test_a_server_understands_its_pod(cluster, role, tmp_path):
    pod = pod_of(cluster.deploy("base"), role)
    variables = variables_of(pod)
    usage = output(harness.BUILD / "bin/graphkiln-server", "--help")
    assert set(variables) <= set(re.findall(r"GRAPHKILN_\w+", usage))
    stopping = int(variables.get("GRAPHKILN_DRAIN_DELAY", 0)) + int(variables["GRAPHKILN_GRACE"])
    assert stopping < pod["spec"]["terminationGracePeriodSeconds"]

    (tmp_path / "token").write_text("secret")
    variables["GRAPHKILN_TOKEN_FILE"] = str(tmp_path / "token")
    with harness.server("--drain-delay", 0, variables=variables) as server:
        server.run("health")
        assert "grid" in server.run("--token-file", tmp_path / "token", "models", "list")


def test_prometheus_finds_a_pod_and_has_the_autoscalers_metric(cluster, tmp_path):
    objects = cluster.deploy("base")
    [metric] = objects["HorizontalPodAutoscaler", "graphkiln-serve"]["spec"]["metrics"]
    adapter = (DEPLOY / "kubernetes/prometheus-adapter.yaml").read_text()
    rule = dict(re.findall(r"(\w+Query): (.*)", adapter))
    discovery = replaced(
        (DEPLOY / "prometheus/kubernetes.yml").read_text(),
        {"selectors:": f"kubeconfig_file: {cluster.kubeconfig}\n        selectors:"},
    )
    with harness.server() as server:
        # What a controller and a kubelet would do, with a server of ours as the pod.
        pod = pod_of(objects, "serve") | {"apiVersion": "v1", "kind": "Pod"}
        pod["metadata"]["name"] = "one"
        cluster.apply(replaced(json.dumps(pod), {"9464": server.metrics_address.split(":")[1]}))
        running = json.dumps({"status": {"phase": "Running", "podIP": "127.0.0.1"}})
        cluster.kubectl("patch", "pod/one", "--subresource=status", "--patch", running)

        with prometheus(discovery, tmp_path) as api:
            [series] = harness.wait_for(
                lambda: api("series", **{"match[]": rule["seriesQuery"]}), interval=0.2
            )
            assert series["__name__"] == metric["pods"]["metric"]["name"]
            template = {
                "<<.Series>>": series["__name__"],
                "<<.LabelMatchers>>": 'namespace="graphkiln",pod=~"one"',
                "<<.GroupBy>>": "pod",
            }
            [depth] = api("query", query=replaced(rule["metricsQuery"], template))["result"]
            assert (depth["metric"], depth["value"][1]) == ({"pod": "one"}, "0")
