"""The owner's decisions: whose tasks may run here, and which profile orchestrates."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from backstay.common.errors import BackstayError, Code
from backstay.features.agency import policy
from backstay.features.agency.profiles import find_profile

from ...client import Client


def register(verbs: Any) -> None:
    allow = verbs.add_parser("allow", help="let a user's tasks run on this machine, with the safe tools")
    allow.add_argument("--full", action="store_true", help="with all tools, the terminal included, as coding needs")
    allow.add_argument("--repo", action="append", type=Path, default=[], help="a checkout for coding tasks")
    block = verbs.add_parser("block", help="reject a user's tasks")
    block.set_defaults(repo=[])
    for parser, run in ((allow, allow_sender), (block, block_sender)):
        parser.add_argument("user", help="the name on their token, `me`, or `*` for anyone else with a token")
        parser.add_argument("--profile", help="only for this profile")
        parser.set_defaults(run=run)
    for name, summary, run in (
        ("promote", "make a profile the orchestrator, which alone has the orch_* tools", promote),
        ("demote", "leave this machine without an orchestrator", demote),
    ):
        parser = verbs.add_parser(name, help=summary)
        parser.add_argument("profile", nargs="?", default="")
        parser.set_defaults(run=run)


def _edit(change: Callable[[Any], object]) -> None:
    """Keeps the owner's comments and layout."""
    import tomlkit

    from ...hosts.changes import edited

    def rewrite(text: str) -> str:
        change(document := tomlkit.parse(text))
        return tomlkit.dumps(document)

    policy.load()
    edited(policy.path(), rewrite).apply()


def _set_trust(options: argparse.Namespace, level: str) -> str:
    from backstay.sync.roots import git_root

    user = Client().call("backstay_status")["user"] if options.user == "me" else options.user
    profile = options.profile and find_profile(options.profile)
    roots = {folder: git_root(folder.resolve()) if folder.is_dir() else None for folder in options.repo}
    if missing := [folder for folder, root in roots.items() if not root]:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{missing[0]} is not in a git repository. Give --repo a checkout.")

    def change(document: Any) -> None:
        table = document.setdefault("profiles", {}).setdefault(profile, {}) if profile else document
        if level != "blocked":
            table["allow_remote_tasks"] = True
        if roots:
            table["repositories"] = list(dict.fromkeys([*table.get("repositories", ()), *map(str, roots.values())]))
        table.setdefault("senders", {})[user] = level
        if level == "blocked" and not profile:  # What a profile grants would otherwise outrank this.
            for own in document.get("profiles", {}).values():
                own.get("senders", {}).pop(user, None)

    _edit(change)
    return str(user)


def allow_sender(options: argparse.Namespace) -> None:
    user = _set_trust(options, "full" if options.full else "limited")
    tools = "every tool, so they can run commands as you" if options.full else "the safe tools only"
    print(f"Tasks from {user} now run here, with {tools}. This is in {policy.path()}.")


def block_sender(options: argparse.Namespace) -> None:
    print(f"Tasks from {_set_trust(options, 'blocked')} are now rejected, even those that already wait.")


def promote(options: argparse.Namespace) -> None:
    profile = find_profile(options.profile)
    _edit(lambda document: document.update(orchestrator=profile))
    print(f"{profile} is the orchestrator. It has the orch_* tools from its next start.")


def demote(options: argparse.Namespace) -> None:
    if options.profile and not policy.is_orchestrator(find_profile(options.profile)):
        print(f"{options.profile} is not the orchestrator.")
        return
    _edit(lambda document: document.update(orchestrator=""))
    print("No profile is the orchestrator now.")
