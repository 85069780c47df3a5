"""Plugins that do Backstay's work beside it: the packs that it replaces, and a second copy of itself."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from backstay import BackstayError, Client
from backstay.common import catalog
from backstay.common.hermes import hermes_home

from ..features.agency.staff import profiles
from ..hosts import HOSTS, hermes
from ..hosts.hermes_config import read_yaml
from . import Finding

# How the names of each pack's tools begin. Most of their manifests do not list them.
_REPLACED = {
    "hermes-agency": ("agency_", "a2a_", "orch_"),
    "hermes-agents": ("agents_",),
    "hermes-anchored": ("anchored_", "dev_tool_search"),
    "hermes-cloakbrowser": ("cloakbrowser_",),
    "hermes-codegraph": ("codegraph_",),
    "hermes-codegraph-context": ("cgc_",),
    "hermes-codex-plugin": ("hermes_codex_",),
    "hermes-cross-memory": ("cross_memory_",),
    "hermes-dsh": ("dsh_",),
    "hermes-effect-engine": ("effect_",),
    "hermes-graphify": ("graphify_",),
    "hermes-lsp": ("lsp_",),
    "hermes-memory-tdai": ("tdai_",),
    "hermes-moa-trigger": ("planning_trigger",),
    "hermes-omni-plugin": ("omni_",),
    "hermes-orchestra": ("orchestra_",),
    "hermes-recall": ("recall",),
    "hermes-searxng": ("searxng_",),
    "hermes-semble": ("semble_",),
    "hermes-ultimate-coding": ("lsp_", "semble_", "graphify_", "codegraph_", "cgc_"),
    "hermes-vault": ("vault_",),
}
_STATUS_BAR = "hermes-tps"
_NAMES_SHOWN = 3
_TURN_OFF = {"claude": "`claude plugin disable {}`", "codex": "`codex plugin remove {}`"}


def check(client: Client) -> Iterator[Finding]:
    for name in HOSTS:
        yield from in_host(name)
    for folder in profiles.all_folders():
        if folder != hermes_home():
            yield from _in_profile(folder)


def in_host(name: str) -> Iterator[Finding]:
    host = HOSTS[name]
    if host is hermes:
        yield from _in_profile(hermes_home())
        return
    enabled = host.plugins()
    if "backstay" in enabled and host.is_connected():
        advice = f"Keep one: run `backstay disconnect {name}`, or {_TURN_OFF[name].format(enabled['backstay'])}."
        cause = "Backstay is there both as a plugin and through `connect`, so each hook runs twice."
        yield Finding("warn", name, f"{cause} {advice}")
    if "backstay" in enabled or host.is_connected():
        for plugin in sorted(enabled.keys() & _REPLACED):
            yield _collision(name, plugin, _shared_names(plugin), _TURN_OFF[name].format(enabled[plugin]))


def _in_profile(folder: Path) -> Iterator[Finding]:
    try:
        enabled = hermes.plugins(folder)
    except BackstayError:  # The check of the hosts reports it.
        return
    profile = profiles.profile_name(folder)
    subject, program = (
        ("hermes", "hermes") if profile == "default" else (f"hermes profile {profile}", f"hermes -p {profile}")
    )
    for plugin in sorted(enabled.keys() - {"backstay"}) if "backstay" in enabled else ():
        shared = _shared_names(plugin) or _declared_names(folder / "plugins" / plugin)
        if shared or plugin == _STATUS_BAR:
            yield _collision(subject, plugin, shared, f"`{program} plugins disable {plugin}`")


def _shared_names(plugin: str) -> list[str]:
    names = [name for name in catalog.by_name() if name.startswith(_REPLACED.get(plugin, ()))]
    return sorted(names, key=lambda name: not catalog.find(name).listed)


def _declared_names(plugin: Path) -> list[str]:
    with contextlib.suppress(BackstayError, OSError, TypeError):
        return [
            name for name in read_yaml(plugin / "plugin.yaml").get("provides_tools", []) if name in catalog.by_name()
        ]
    return []


def _collision(subject: str, plugin: str, names: list[str], command: str) -> Finding:
    more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
    clash = f"both define {', '.join(names[:_NAMES_SHOWN])}{more}" if names else "both draw in the status bar"
    return Finding("warn", subject, f"{plugin} is enabled beside Backstay, and {clash}. Turn it off with {command}.")
