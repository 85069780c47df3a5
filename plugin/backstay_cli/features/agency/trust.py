"""The owner's decisions: whose tasks may run here, and which profile orchestrates."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.features.agency import policy
from backstay.features.agency.agents import find_agent
from backstay.sync.roots import git_root

from ...files import toml_format
from ...files.changes import about_copies, apply_all
from ...files.settings import edited
from ...output.options import open_client


def _edit(change: Callable[[Json], object]) -> None:
    policy.load()
    if copies := about_copies(apply_all([edited(policy.path(), toml_format, change)])):
        print(copies, file=sys.stderr)


def _set_trust(user: str, level: str, profile: str, repositories: Sequence[Path] = ()) -> str:
    if user == "me":
        user = api.BACKSTAY_STATUS.call(open_client())["user"]
    profile = profile and find_agent(profile)
    roots = {folder: git_root(folder.resolve()) if folder.is_dir() else None for folder in repositories}
    if missing := [folder for folder, root in roots.items() if not root]:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{missing[0]} is not in a git repository. Give --repo a checkout.")

    def change(document: Json) -> None:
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
    return user


@click.command()
@click.argument("user")
@click.option("--full", is_flag=True, help="With all tools, the terminal included, as coding needs.")
@click.option("--repo", multiple=True, type=Path, help="A checkout for coding tasks. Repeat it for several.")
@click.option("--profile", default="", help="Only for this profile.")
def allow(user: str, full: bool, repo: tuple[Path, ...], profile: str) -> None:
    """Let a user's tasks run on this machine, with the safe tools.

    USER is the name on their token, `me`, or `*` for anyone else with a token.
    """
    user = _set_trust(user, "full" if full else "limited", profile, repo)
    tools = "every tool, so they can run commands as you" if full else "the safe tools only"
    print(f"Tasks from {user} now run here, with {tools}. This is in {policy.path()}.")


@click.command()
@click.argument("user")
@click.option("--profile", default="", help="Only for this profile.")
def block(user: str, profile: str) -> None:
    """Reject a user's tasks.

    USER is the name on their token, `me`, or `*` for anyone else with a token.
    """
    print(f"Tasks from {_set_trust(user, 'blocked', profile)} are now rejected, even those that already wait.")


@click.command()
@click.argument("profile", default="")
def promote(profile: str) -> None:
    """Make a profile the orchestrator, which alone has the orch_* tools."""
    profile = find_agent(profile)
    _edit(lambda document: document.update(orchestrator=profile))
    print(f"{profile} is the orchestrator. It has the orch_* tools from its next start.")


@click.command()
@click.argument("profile", default="")
def demote(profile: str) -> None:
    """Leave this machine without an orchestrator."""
    if profile and not policy.is_orchestrator(find_agent(profile)):
        print(f"{profile} is not the orchestrator.")
        return
    _edit(lambda document: document.update(orchestrator=""))
    print("No profile is the orchestrator now.")
