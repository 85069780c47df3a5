"""A member of a team, who sends tasks or does them by hand as a node would."""

from .repo import Repo


def card(name, *skills):
    return {"name": name, "description": "An agent.", "skills": [{"id": skill} for skill in skills]}


class Member(Repo):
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
