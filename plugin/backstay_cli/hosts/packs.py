"""Plugins that do Backstay's work beside it: the packs that it replaces, and a second copy of itself."""

from collections.abc import Iterator

from backstay.common import catalog

from .findings import Finding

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
_NAMES_SHOWN = 3


def beside(host: str, plugins: dict[str, str], *, is_connected: bool, turn_off: str) -> Iterator[Finding]:
    """For a host that can have Backstay as a plugin too. `turn_off` is its command for that, less the plugin's id."""
    if "backstay" in plugins and is_connected:
        advice = f"Keep one: run `backstay disconnect {host}`, or `{turn_off} {plugins['backstay']}`."
        cause = "Backstay is there both as a plugin and through `connect`, so each hook runs twice."
        yield Finding("warn", host, f"{cause} {advice}")
    if "backstay" in plugins or is_connected:
        for plugin in sorted(plugins.keys() & _REPLACED):
            yield collision(host, plugin, shared_names(plugin), f"{turn_off} {plugins[plugin]}")


def shared_names(plugin: str) -> list[str]:
    names = [name for name in catalog.by_name() if name.startswith(_REPLACED.get(plugin, ()))]
    return sorted(names, key=lambda name: not catalog.find(name).listed)


def collision(subject: str, plugin: str, names: list[str], command: str) -> Finding:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    clash = f"both define {', '.join(names[:_NAMES_SHOWN])}{more}" if names else "both draw in the status bar"
    return Finding("warn", subject, f"{plugin} is enabled beside Backstay, and {clash}. Turn it off with `{command}`.")
