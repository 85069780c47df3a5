"""Running nodes, and seeing how they are."""

import os
from collections.abc import Sequence

import click

from backstay.common import api
from backstay.common.render import for_person
from backstay.features.agency.agents import find_agent, local_agents
from backstay.features.agency.settings import NodeSettings

from ...output.options import open_client


def _chosen(names: Sequence[str]) -> list[str]:
    return local_agents() if list(names) == ["all"] else list(dict.fromkeys(map(find_agent, names or [""])))


@click.command()
@click.argument("names", nargs=-1, metavar="[PROFILE]...")
@click.option("--runner", help="`hermes`, `claude`, `codex` or `dsh`, unless agency.toml names one.")
def serve(names: tuple[str, ...], runner: str | None) -> None:
    """Do the tasks that are sent to these profiles, in the foreground.

    Name profiles, or `all`. The default is the current one.
    """
    from backstay.features.agency import policy

    from .node import process, runners

    if runner:
        os.environ["BACKSTAY_NODE_RUNNER"] = runner
    profiles = _chosen(names or NodeSettings.load().node_profiles.replace(",", " ").split())
    for profile in profiles:
        runners.find(policy.load(profile).runner)
    process.serve(open_client(), profiles)


@click.command()
@click.argument("names", nargs=-1, metavar="[PROFILE]...")
def start(names: tuple[str, ...]) -> None:
    """Start nodes in the background.

    Name profiles, or `all`. The default is the current one.
    """
    for profile in _chosen(names):
        state = api.AGENCY_START_NODE.call(open_client(), {"profile": profile})
        print(f"{profile} is running; its log is {state['log']}. {state.get('note', '')}".strip())


@click.command()
@click.argument("names", nargs=-1, metavar="[PROFILE]...")
def stop(names: tuple[str, ...]) -> None:
    """Stop nodes; a task in hand goes back to the mailbox.

    Name profiles, or `all`. The default is the current one.
    """
    for profile in _chosen(names):
        api.AGENCY_STOP_NODE.call(open_client(), {"profile": profile})
        print(f"{profile} is stopped.")


@click.command()
@click.argument("names", nargs=-1, metavar="[PROFILE]...")
@click.option("--extended", is_flag=True, help="Also list every registered agent.")
def status(names: tuple[str, ...], extended: bool) -> None:
    """Show a profile's identity, node and trust settings.

    Name profiles, or `all`. The default is the current one.
    """
    client = open_client()
    print(*(for_person(api.AGENCY_INFO.call(client, {"profile": name})) for name in _chosen(names)), sep="\n\n")
    if extended:
        print(for_person(api.AGENCY_REGISTRY.call(client, {"include_stale": True})))
