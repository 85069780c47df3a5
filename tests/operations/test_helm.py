"""The chart against a real API server. There is no kubelet, so no pod starts."""

import json
import ssl
import subprocess
import urllib.request
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from backstay_gateway.data import owners
from backstay_services.runtime.settings import service_names
from tests.support.needs import program
from tests.support.servers import free_port, serving
from tests.support.stack import eventually

pytestmark = pytest.mark.servers
CHART = Path(__file__).parents[2] / "deploy/helm/backstay"
COMPONENTS = ["gateway", *service_names()]
TOKEN = "test-admin"
LARGE = {
    "database": {"url": "postgresql://backstay:hush@database/backstay"},
    "redis": {"existingSecret": "their-redis"},
    "services": {name: {"replicas": 2} for name in COMPONENTS} | {"lsp": {"autoscaling": {"maxReplicas": 5}}},
    "ingress": {"enabled": True, "host": "backstay.example"},
    **{feature: {"enabled": True} for feature in ("serviceMonitor", "alerts", "dashboards")},
}


def helm(*arguments, values=None):
    command = [program("helm"), *map(str, arguments), *(["--values", "-"] if values else [])]
    return subprocess.run(command, input=json.dumps(values), capture_output=True, text=True)


def rendered(kind, values=None):
    result = helm("template", "backstay", CHART, values=values)
    assert result.returncode == 0, result.stderr
    found = [each for each in YAML(typ="safe").load_all(result.stdout) if each and each["kind"] == kind]
    return {each["metadata"]["name"].removeprefix("backstay-"): each for each in found}


class Cluster:
    def __init__(self, port, certificate):
        self.url, self.certificate = f"https://127.0.0.1:{port}", certificate

    def request(self, path, body=None):
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, body and json.dumps(body).encode(), headers)
        with urllib.request.urlopen(request, context=ssl.create_default_context(cafile=self.certificate)) as reply:
            return reply.read()

    def objects(self, api, kind):
        items = json.loads(self.request(f"/{api}/namespaces/team/{kind}"))["items"]
        return {item["metadata"]["name"].removeprefix("backstay-"): item for item in items}

    def helm(self, *arguments, values=None):
        access = ["--kube-apiserver", self.url, "--kube-token", TOKEN, "--kube-ca-file", self.certificate]
        result = helm(*access, "--namespace", "team", *arguments, values=values)
        assert result.returncode == 0, result.stderr
        assert "would violate" not in result.stderr

    def define(self, kind):
        """Stands in for the Prometheus Operator's definition, and checks no field."""
        names, group = {"kind": kind, "plural": f"{kind.lower()}s"}, "monitoring.coreos.com"
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
        spec = {"group": group, "scope": "Namespaced", "names": names, "versions": versions}
        body = {"metadata": {"name": f"{names['plural']}.{group}"}, "spec": spec}
        self.request("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", body)
        eventually(lambda: kind in self.request(f"/apis/{group}/v1").decode())


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("KUBECONFIG", raising=False)
    subprocess.run(["openssl", "genrsa", "-out", tmp_path / "sa.key", "2048"], check=True, capture_output=True)
    (tmp_path / "tokens.csv").write_text(f"{TOKEN},admin,1,system:masters\n")
    store_port, port = free_port(), free_port()
    store = f"http://127.0.0.1:{store_port}"
    etcd = [f"--listen-client-urls={store}", f"--advertise-client-urls={store}", "--unsafe-no-fsync"]
    options = f"""--etcd-servers={store} --secure-port={port} --bind-address=127.0.0.1 --advertise-address=127.0.0.1
        --endpoint-reconciler-type=none --cert-dir=certs --token-auth-file=tokens.csv --authorization-mode=RBAC
        --service-account-key-file=sa.key --service-account-signing-key-file=sa.key
        --service-account-issuer=https://localhost --service-cluster-ip-range=10.0.0.0/24"""
    with (
        serving("etcd", *etcd, f"--listen-peer-urls=http://127.0.0.1:{free_port()}", port=store_port, cwd=tmp_path),
        serving("kube-apiserver", *options.split(), port=port, cwd=tmp_path),
    ):
        cluster = Cluster(port, tmp_path / "certs/apiserver.crt")
        eventually(lambda: cluster.request("/readyz"), 120)
        labels = {"pod-security.kubernetes.io/warn": "restricted"}
        cluster.request("/api/v1/namespaces", {"metadata": {"name": "team", "labels": labels}})
        yield cluster


def test_install_then_upgrade_to_postgresql_keeps_secrets_and_volumes(cluster):
    cluster.helm("install", "backstay", CHART)
    secrets = cluster.objects("api/v1", "secrets")["backstay"]["data"]
    assert len(set(secrets.values())) == len(secrets) == len(service_names()) + 2
    assert cluster.objects("apis/apps/v1", "deployments").keys() == {*COMPONENTS, "redis", "searxng"}

    cluster.define("ServiceMonitor"), cluster.define("PrometheusRule")
    cluster.helm("upgrade", "backstay", CHART, values=LARGE)
    assert cluster.objects("api/v1", "secrets")["backstay"]["data"] == secrets
    assert cluster.objects("api/v1", "persistentvolumeclaims").keys() == owners().keys()
    deployments = cluster.objects("apis/apps/v1", "deployments")
    assert deployments.keys() == {*COMPONENTS, "searxng"}
    assert deployments["memory"]["spec"]["replicas"] == 2
    assert "hush" not in json.dumps(deployments)
    assert cluster.objects("apis/policy/v1", "poddisruptionbudgets").keys() == set(COMPONENTS)
    assert list(cluster.objects("apis/autoscaling/v2", "horizontalpodautoscalers")) == ["lsp"]
    assert cluster.objects("apis/networking.k8s.io/v1", "ingresses")["gateway"]["spec"]["tls"]
    assert cluster.objects("apis/monitoring.coreos.com/v1", "servicemonitors")
    assert cluster.objects("apis/monitoring.coreos.com/v1", "prometheusrules")["backstay"]["spec"]["groups"]
    assert len(list(map(json.loads, cluster.objects("api/v1", "configmaps")["dashboards"]["data"].values()))) == 4


@pytest.mark.parametrize(
    ("values", "said"),
    [
        *(({"services": {owner: {"replicas": 2}}}, "several replicas on SQLite") for owner in owners()),
        ({"services": {"memory": {"autoscaling": {"maxReplicas": 3}}}}, "several replicas on SQLite"),
        ({"services": {"lsp": {"replica": 2}}}, "replica"),
        ({"database": {"url": "mysql://database"}}, "database"),
        ({"ingress": {"enabled": True}}, "ingress.host"),
    ],
)
def test_bad_values_are_refused(values, said):
    result = helm("template", CHART, values=values)
    assert result.returncode
    assert said in result.stderr


def test_your_own_secret_is_the_only_one():
    values = {"existingSecret": "theirs", "database": {"existingSecret": "their-database"}}
    assert rendered("Secret", values) == {}
    assert json.dumps(rendered("Deployment", values)["gateway"]).count('"theirs"') == 2


def test_pods_that_touch_foreign_code_or_pages_are_confined():
    deployments, policies = rendered("Deployment", LARGE), rendered("NetworkPolicy", LARGE)

    def named(rules):
        peers = (peer for rule in rules or () for peer in rule.get("to", rule.get("from")) if "podSelector" in peer)
        return {peer["podSelector"]["matchLabels"]["app.kubernetes.io/component"] for peer in peers}

    for name, keys, calls in (("lsp", {"lsp", "workspace"}, {"workspace"}), ("web", {"web"}, {"searxng"})):
        pod = deployments[name]["spec"]["template"]["spec"]
        assert {item["key"] for item in pod["volumes"][-1]["secret"]["items"]} == keys
        assert "secretKeyRef" not in json.dumps(pod)
        assert named(policies[name]["spec"]["egress"]) == calls
    assert "ipBlock" not in json.dumps(policies["lsp"])
    assert named(policies["memory"]["spec"]["ingress"]) == named(policies["agency"]["spec"]["ingress"]) == {"gateway"}


def test_toolchains_choose_the_image_of_lsp_alone():
    def images(toolchains):
        values = LARGE | {"image": {"tag": "1", "toolchains": toolchains}}
        pods = {name: each["spec"]["template"]["spec"] for name, each in rendered("Deployment", values).items()}
        return [pods[name]["containers"][0]["image"] for name in ("lsp", "web", "graph")]

    assert images([]) == ["backstay-lsp:1", "backstay-web:1", "backstay-app:1"]
    assert images(["rust", "go"]) == ["backstay-lsp-go-rust:1", "backstay-web:1", "backstay-app:1"]
    assert helm("template", "backstay", CHART, values={"image": {"toolchains": ["cobol"]}}).returncode


def test_models_come_from_a_volume_or_a_private_mirror():
    volume, mirror = {"persistentVolumeClaim": {"claimName": "weights"}}, {"to": [{"ipBlock": {"cidr": "10.1.2.3/32"}}]}
    values = {"models": {"volume": volume}, "services": {"search": {"egress": [mirror]}}}
    pods = {name: each["spec"]["template"]["spec"] for name, each in rendered("Deployment", values).items()}
    having = {name for name, pod in pods.items() if {"name": "models"} | volume in pod["volumes"]}
    assert having == {"search", "memory"}
    assert {"name": "models", "mountPath": "/models", "readOnly": True} in pods["search"]["containers"][0][
        "volumeMounts"
    ]
    policies = rendered("NetworkPolicy", values)
    assert [name for name, policy in policies.items() if mirror in policy["spec"]["egress"]] == ["search"]
