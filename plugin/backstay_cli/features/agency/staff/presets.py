"""`agency_moa_*`."""

from backstay import Client
from backstay.common.catalog import Json

from . import moa


def _note(presets: moa.Presets) -> Json:
    return {"note": presets.unavailable} if presets.unavailable else {}


def status(client: Client, arguments: Json) -> Json:
    presets = moa.load()
    return {
        "available": not presets.unavailable,
        "enabled": presets.enabled,
        "default_preset": presets.default,
        "presets": list(presets.by_name),
        "triggers": presets.triggers(),
    } | _note(presets)


def list_presets(client: Client, arguments: Json) -> Json:
    presets = moa.load()
    return {"presets": list(presets.by_name.values()), "default_preset": presets.default} | _note(presets)


def show(client: Client, arguments: Json) -> Json:
    presets = moa.load()
    preset = presets.get(arguments["preset"].strip())
    return preset | {"warnings": [*preset["warnings"], *_note(presets).values()]}


def recommend(client: Client, arguments: Json) -> Json:
    return moa.recommend(arguments.get("task_text", ""), arguments.get("trigger", ""))
