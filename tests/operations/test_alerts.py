"""An alert goes from the real Prometheus, through the real Alertmanager, to a webhook and a mailbox."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from ruamel.yaml import YAML

from tests.support.needs import program
from tests.support.outside import Server
from tests.support.servers import free_port, serving
from tests.support.stack import eventually

pytestmark = pytest.mark.servers
DEPLOY = Path(__file__).parents[2] / "deploy"
START = DEPLOY / "alertmanager/start"
PASSWORD = 'it\'s "$HOME" \\n: #1'


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(envelope)
        return "250 OK"


@pytest.fixture
def mail_server():
    def knows(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)

    options = {"authenticator": knows, "auth_require_tls": False, "auth_exclude_mechanism": ["LOGIN"]}
    server = Controller(Mailbox(), hostname="127.0.0.1", port=free_port(), **options)
    server.start()
    yield server
    server.stop()


def with_no_gateway(folder, alertmanager_port):
    """Compose's own settings and rules, less the minutes for which an alert waits."""
    config, rules = (YAML(typ="safe").load(DEPLOY / "prometheus" / name) for name in ("prometheus.yml", "alerts.yml"))
    for rule in rules["groups"][0]["rules"]:
        rule.pop("for", None)
    config["alerting"]["alertmanagers"][0]["static_configs"][0]["targets"] = [f"127.0.0.1:{alertmanager_port}"]
    config |= {"global": {"evaluation_interval": "1s"}, "scrape_configs": []}
    (folder / "alerts.yml").write_text(json.dumps(rules))
    (folder / "prometheus.yml").write_text(json.dumps(config))
    return (
        f"--config.file={folder}/prometheus.yml",
        f"--storage.tsdb.path={folder}/series",
        "--rules.alert.resend-delay=1s",
    )


def test_an_alert_reaches_a_webhook_and_a_mailbox(mail_server, tmp_path):
    program("alertmanager")
    port, prometheus_port = free_port(), free_port()
    with Server() as hook:
        hook.pages = {"/hook": lambda handler: handler.answer("")}
        settings = {"PATH": os.environ["PATH"], "TMPDIR": str(tmp_path), "ALERT_WEBHOOK_URL": f"{hook.url}/hook?a='b'"}
        settings |= {"ALERT_MAIL_TO": "team@example.org", "ALERT_SMTP_SERVER": f"127.0.0.1:{mail_server.port}"}
        settings |= {"ALERT_SMTP_USER": "backstay", "ALERT_SMTP_PASSWORD": PASSWORD, "ALERT_SMTP_TLS": "false"}
        own = (f"--web.listen-address=127.0.0.1:{port}", f"--storage.path={tmp_path}/notices")
        watching = (*with_no_gateway(tmp_path, port), f"--web.listen-address=127.0.0.1:{prometheus_port}")
        with (
            serving("sh", START, *own, port=port, env=settings),
            serving("prometheus", *watching, port=prometheus_port),
        ):
            eventually(lambda: hook.requests and mail_server.handler, 60)
    (alert,) = json.loads(hook.requests[0].body)["alerts"]
    assert (alert["labels"]["alertname"], hook.requests[0].params) == ("BackstayGatewayDown", {"a": "'b'"})
    assert mail_server.handler[0].rcpt_tos == ["team@example.org"]
    assert b"BackstayGatewayDown" in mail_server.handler[0].content


def test_mail_without_a_server_is_refused(tmp_path):
    settings = {"PATH": os.environ["PATH"], "TMPDIR": str(tmp_path), "ALERT_MAIL_TO": "team@example.org"}
    result = subprocess.run(["sh", START], env=settings, capture_output=True, text=True)
    assert result.returncode and "ALERT_SMTP_SERVER" in result.stderr
