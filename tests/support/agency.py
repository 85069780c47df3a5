"""The members of a team, and their machines."""

import contextlib
import json

import psutil

from .hosts import HERMES_CONFIG, User, update_check
from .repo import Repo
from .stack import BACKSTAY


def card(name, *skills):
    return {"name": name, "description": "An agent.", "skills": [{"id": skill} for skill in skills]}


class Member(Repo):
    """Someone who sends tasks, or does them by hand as a node would."""

    def track(self, title="Do it", **more):
        return self.call("orchestra_track", title=title, **more)["issue_id"]

    def ready(self):
        return [issue["issue_id"] for issue in self.call("orchestra_ready", limit=1000)["issues"]]

    def send(self, agent, message="Do it", **more):
        return self.call("agency_send", peer_id=agent, message=message, **more)["task_id"]

    def status(self, task_id, **more):
        return self.call("agency_status", task_id=task_id, **more)

    def events(self, task_id):
        return [event["kind"] for event in self.status(task_id, history=True)["events"]]

    def take(self, agent, **more):
        return self.call("agency_next_task", agent=agent, **more).get("task")

    def finish(self, task, **more):
        return self.call("agency_finish", task_id=task["task_id"], fence=task["fence"], **more)["status"]


class Machine(User):
    """A computer of a user's own, with their token and their Hermes profiles."""

    def __init__(self, home, stack, token):
        super().__init__(home, BACKSTAY_URL=stack.url, BACKSTAY_TOKEN=token, HERMES_TDAI_LLM_FALLBACK="0")
        self.environment |= {"BACKSTAY_HOME": str(self.home / "backstay"), "BACKSTAY_WARM_UP": "0"}

    def agency(self, *words, **options):
        return self.run(BACKSTAY, "agency", *words, **options).stdout

    def add_profile(self, name, model=None, *skills):
        folder = ".hermes" if name == "default" else f".hermes/profiles/{name}"
        self.write(f"{folder}/agent-card.json", json.dumps(card(name, *skills)))
        if model:
            self.write(f"{folder}/config.yaml", HERMES_CONFIG.format(port=model.server_port))
            self.write(f"{folder}/.update_check", update_check())
            self.run(BACKSTAY, "connect", "hermes", HERMES_HOME=str(self.home / folder))
        return name

    @contextlib.contextmanager
    def node(self, *profiles, **environment):
        process = psutil.Popen([BACKSTAY, "agency", "node", *profiles], env=self.environment | environment)
        try:
            yield process
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.terminate()
            process.wait(60)
