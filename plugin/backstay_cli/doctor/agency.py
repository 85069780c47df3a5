"""This machine's part in the agency: its policy, its nodes, and the tasks that wait for them."""

import shutil
from collections.abc import Iterator

from backstay import Client
from backstay.common import api
from backstay.features.agency import policy
from backstay.features.agency.agents import local_agents
from backstay.sync.roots import git_root

from ..features.agency.node import control
from ..features.agency.staff import profiles
from ..hosts.findings import Finding
from . import TIMEOUT_SECONDS


def check(client: Client) -> Iterator[Finding]:
    rules = {profile: policy.load(profile) for profile in local_agents()}
    if not (open_to_tasks := {profile: own for profile, own in rules.items() if own.allow_remote_tasks}):
        yield Finding("ok", "agency", "Remote tasks are off. `backstay agency allow USER` turns them on.")
        return
    running = [profile for profile in rules if control.state(profile).running]
    yield Finding("ok", "agency", f"Remote tasks are on. Nodes running: {', '.join(running) or 'none'}.")
    # DeepSeek Harness need not be on the PATH.
    for runner in sorted({own.runner for own in open_to_tasks.values()} - {"dsh"}):
        if not shutil.which(runner):
            advice = f"Install it, or name another `runner` in {policy.path()}."
            yield Finding("fail", "agency", f"`{runner}` is not on the PATH, so a node could do no task. {advice}")
    if any(own.senders.get("*") == "full" for own in open_to_tasks.values()):
        yield Finding("warn", "agency", f"Anyone with a token can run commands here. Name users in {policy.path()}.")
    for folder in sorted({folder for own in open_to_tasks.values() for folder in own.repositories}):
        if not (folder.is_dir() and git_root(folder)):
            yield Finding("warn", "agency", f"{folder} is not a git checkout. Remove it from {policy.path()}.")
    user = api.BACKSTAY_STATUS.call(client, timeout=TIMEOUT_SECONDS)["user"]
    registry = api.AGENCY_REGISTRY.call(client, {"tenant": user, "include_stale": True}, timeout=TIMEOUT_SECONDS)
    for agent in registry["agents"]:
        if agent["queued"] and not agent["online"] and (name := agent["name"]) in rules:
            yield Finding("warn", "agency", f"Tasks wait for {name}. Run `backstay agency start {name}`.")


def check_staff(client: Client) -> Iterator[Finding]:
    for profile in profiles.installed():
        if not profile.has_plugin:
            advice = "It lacks the plugin; run `backstay agency setup-plugins`."
            yield Finding("warn", f"hermes profile {profile.name}", advice)
