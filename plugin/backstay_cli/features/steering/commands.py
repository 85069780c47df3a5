"""`moa` and `anchored`: the settings in Hermes's config.yaml behind the planning advisor and anchoring."""

import argparse
from typing import Any

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.common.hermes import hermes_home
from backstay.hermes.extras.switches import PLACE, PRESET

from ...hosts.hermes_config import edited_config
from ...output.verbs import add_group

_ENDPOINT = "moa-endpoint"


def register(commands: Any) -> None:
    verbs = {}
    for name, subject in (("anchored", "the minimal first tool list"), ("moa", "the planning advisor")):
        verbs[name] = add_group(commands, name, f"set up {subject} in Hermes")
        for verb, on in (("enable", True), ("disable", False)):
            parser = verbs[name].add_parser(verb, help=f"turn it {'on' if on else 'off'}")
            parser.set_defaults(run=turn, switch=name, on=on)
    parser = verbs["moa"].add_parser("install", help=f"add the MoA presets `{PRESET}` and `default`")
    parser.add_argument("--provider", help="default: that of Hermes's model")
    parser.add_argument("--model", help="default: Hermes's model")
    parser.add_argument("--force", action="store_true", help="replace presets of those names")
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")
    parser.set_defaults(run=install)


def _mapping(config: Json, *keys: str) -> Json:
    for key in keys:
        if config.get(key) is None:
            config[key] = {}
        if not isinstance(config := config[key], dict):
            raise ValueError(f"`{key}` must be a mapping")
    return config


def turn(options: argparse.Namespace) -> None:
    path = hermes_home() / "config.yaml"
    change = edited_config(path, lambda config: _mapping(config, *PLACE).update({options.switch: options.on}))
    if change.is_needed():
        change.apply()
    print(f"{options.switch} is {'on' if options.on else 'off'} in {path}.")


def install(options: argparse.Namespace) -> None:
    path, said = hermes_home() / "config.yaml", []

    def add_presets(config: Json) -> None:
        provider, model = _own_model(config, options)
        presets = _mapping(config, "moa", "presets")
        for name in (PRESET, "default"):
            # The advisor thinks deeply, once a turn. The aggregator, which acts, follows Hermes's /reasoning.
            preset = {
                "reference_models": [{"provider": provider, "model": model, "reasoning_effort": "max"}],
                "aggregator": {"provider": provider, "model": model},
                "fanout": "user_turn",
            }
            if presets.get(name) == preset:
                said.append(f"The preset {name} is already there.")
            elif presets.get(name) and not options.force:
                said.append(f"Kept your preset {name}; --force replaces it.")
            else:
                presets[name] = preset
                said.append(f"{'Would write' if options.dry_run else 'Wrote'} the preset {name}: {provider}, {model}.")

    change = edited_config(path, add_presets)
    if change.is_needed() and not options.dry_run:
        change.apply()
    print(*said, f"In Hermes, /moa-enable turns the advisor on, and /model {PRESET} runs the preset.", sep="\n")


def _own_model(config: Json, options: argparse.Namespace) -> tuple[str, str]:
    own = config["model"] if isinstance(config.get("model"), dict) else {"default": config.get("model")}
    provider = str(options.provider or own.get("provider") or "")
    model = str(options.model or own.get("default") or own.get("model") or "")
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
