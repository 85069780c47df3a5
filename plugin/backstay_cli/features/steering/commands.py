"""`moa` and `anchored`: the settings in Hermes's config.yaml behind the planning advisor and anchoring."""

import click

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.common.hermes import hermes_home
from backstay.hermes.extras.switches import PLACE, PRESET

from ...files.changes import about_copies, apply_all
from ...hosts.hermes_config import edited_config
from ...output.groups import group
from ...output.options import dry_run_option

_ENDPOINT = "moa-endpoint"


def _mapping(config: Json, *keys: str) -> Json:
    for key in keys:
        if config.get(key) is None:
            config[key] = {}
        if not isinstance(config := config[key], dict):
            raise ValueError(f"`{key}` must be a mapping")
    return config


def _switch(name: str, *, on: bool) -> click.Command:
    state = "on" if on else "off"

    @click.command(help=f"Turn it {state}.")
    def turn() -> None:
        path = hermes_home() / "config.yaml"
        applied = apply_all([edited_config(path, lambda config: _mapping(config, *PLACE).update({name: on}))])
        print(f"{name} is {state} in {path}. {about_copies(applied)}".strip())

    return turn


@click.command()
@click.option("--provider", default="", help="Default: that of Hermes's model.")
@click.option("--model", default="", help="Default: Hermes's model.")
@click.option("--force", is_flag=True, help="Replace your presets of the same names.")
@dry_run_option
def install(provider: str, model: str, force: bool, dry_run: bool) -> None:
    """Add the mixture-of-agents presets that the advisor uses."""
    path, said = hermes_home() / "config.yaml", []

    def add_presets(config: Json) -> None:
        own_provider, own_model = _own_model(config, provider, model)
        presets = _mapping(config, "moa", "presets")
        for name in (PRESET, "default"):
            # The advisor thinks deeply, once a turn. The aggregator, which acts, follows Hermes's /reasoning.
            preset = {
                "reference_models": [{"provider": own_provider, "model": own_model, "reasoning_effort": "max"}],
                "aggregator": {"provider": own_provider, "model": own_model},
                "fanout": "user_turn",
            }
            if presets.get(name) == preset:
                said.append(f"The preset {name} is already there.")
            elif presets.get(name) and not force:
                said.append(f"Kept your preset {name}; --force replaces it.")
            else:
                presets[name] = preset
                said.append(f"{'Would write' if dry_run else 'Wrote'} the preset {name}: {own_provider}, {own_model}.")

    applied = apply_all([edited_config(path, add_presets)], dry_run=dry_run)
    if not dry_run and (copies := about_copies(applied)):
        said.append(copies)
    print(*said, f"In Hermes, /moa-enable turns the advisor on, and /model {PRESET} runs the preset.", sep="\n")


def _own_model(config: Json, provider: str, model: str) -> tuple[str, str]:
    own = config["model"] if isinstance(config.get("model"), dict) else {"default": config.get("model")}
    provider = str(provider or own.get("provider") or "")
    model = str(model or own.get("default") or own.get("model") or "")
    if provider.lower() in ("", "auto", "moa") or not model:
        message = "Hermes's config.yaml names no provider and model to use; give --provider and --model."
        raise BackstayError(Code.FAILED_PRECONDITION, message)
    return _named_endpoint(config, own) if provider == "custom" and own.get("base_url") else provider, model


def _named_endpoint(config: Json, own: Json) -> str:
    """A bare `custom` means the endpoint under `model`, which is gone once the user switches to another model."""
    endpoints = config["custom_providers"] = config.get("custom_providers") or []
    if not isinstance(endpoints, list) or not all(isinstance(endpoint, dict) for endpoint in endpoints):
        raise ValueError("`custom_providers` must be a list of mappings")
    for endpoint in endpoints:
        if endpoint.get("name") and str(endpoint.get("base_url")).rstrip("/") == str(own["base_url"]).rstrip("/"):
            return f"custom:{str(endpoint['name']).strip().lower().replace(' ', '-')}"
    taken = any(endpoint.get("name") == _ENDPOINT for endpoint in endpoints)
    name = f"{_ENDPOINT}-{len(endpoints)}" if taken else _ENDPOINT
    endpoints.append({"name": name} | {key: own[key] for key in ("base_url", "api_key", "api_mode") if own.get(key)})
    return f"custom:{name}"


anchored = group(
    "anchored",
    "Have Hermes start each conversation with a minimal list of tools.",
    {"enable": _switch("anchored", on=True), "disable": _switch("anchored", on=False)},
)
moa = group(
    "moa",
    "Set up the advisor that helps Hermes plan.",
    {"install": install, "enable": _switch("moa", on=True), "disable": _switch("moa", on=False)},
)
