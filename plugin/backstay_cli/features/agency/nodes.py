"""Running nodes, and seeing how they are."""

import argparse
import os
from typing import Any

from backstay.common.render import for_person
from backstay.features.agency.profiles import find_profile, installed_profiles
from backstay.features.agency.settings import NodeSettings

from ...client import Client
from ...doctor.commands import doctor


def register(verbs: Any) -> None:
    for name, summary, run in (
        ("node", "do the tasks that are sent to these profiles, in the foreground", serve),
        ("start", "start the nodes of these profiles in the background", start),
        ("stop", "stop them; a task in hand goes back to the mailbox", stop),
        ("status", "show a profile's identity, node and trust settings", status),
    ):
        parser = verbs.add_parser(name, help=summary)
        parser.add_argument("profiles", nargs="*", help="Hermes profiles, or `all`; default: the current one")
        parser.set_defaults(run=run)
    parser = verbs.add_parser("doctor", help="check the whole set-up, the agency's included")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--fix", action="store_true", help="renew stale copies of the plugin")
    parser.set_defaults(run=doctor)
    verbs.choices["node"].add_argument("--runner", help="`hermes` or `dsh`, unless agency.toml names one")
    verbs.choices["status"].add_argument("--extended", action="store_true", help="also list every registered agent")


def _chosen(names: list[str]) -> list[str]:
    return installed_profiles() if names == ["all"] else list(dict.fromkeys(map(find_profile, names or [""])))


def serve(options: argparse.Namespace) -> None:
    from backstay.features.agency import policy

    from .node import process, runners

    if options.runner:
        os.environ["BACKSTAY_NODE_RUNNER"] = options.runner
    profiles = _chosen(options.profiles or NodeSettings.load().node_profiles.replace(",", " ").split())
    for profile in profiles:
        runners.find(policy.load(profile).runner)
    process.serve(Client(), profiles)


def start(options: argparse.Namespace) -> None:
    for profile in _chosen(options.profiles):
        state = Client().call("agency_start_node", {"profile": profile})
        print(f"{profile} is running; its log is {state['log']}. {state.get('note', '')}".strip())


def stop(options: argparse.Namespace) -> None:
    for profile in _chosen(options.profiles):
        Client().call("agency_stop_node", {"profile": profile})
        print(f"{profile} is stopped.")


def status(options: argparse.Namespace) -> None:
    client = Client()
    print(
        *(for_person(client.call("agency_info", {"profile": name})) for name in _chosen(options.profiles)), sep="\n\n"
    )
    if options.extended:
        print(for_person(client.call("agency_registry", {"include_stale": True})))
