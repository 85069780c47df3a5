"""`agency_moa_*`."""

from backstay.common import api
from backstay.core.caller import Caller, LocalTool

from . import moa


def status(client: Caller, arguments: api.MoaPresetsRequest) -> api.MoaPolicy:
    presets = moa.load()
    reply: api.MoaPolicy = {
        "available": not presets.unavailable,
        "enabled": presets.enabled,
        "default_preset": presets.default,
        "presets": list(presets.by_name),
        "triggers": presets.triggers(),
    }
    if presets.unavailable:
        reply["note"] = presets.unavailable
    return reply


def list_presets(client: Caller, arguments: api.MoaPresetsRequest) -> api.MoaPresets:
    presets = moa.load()
    reply: api.MoaPresets = {"presets": list(presets.by_name.values()), "default_preset": presets.default}
    if presets.unavailable:
        reply["note"] = presets.unavailable
    return reply


def show(client: Caller, arguments: api.MoaPresetRequest) -> api.MoaPreset:
    presets = moa.load()
    preset = presets.get(arguments["preset"].strip())
    if presets.unavailable:
        preset["warnings"].append(presets.unavailable)
    return preset


def recommend(client: Caller, arguments: api.MoaAdviceRequest) -> api.MoaAdvice:
    return moa.recommend(arguments.get("task_text", ""), arguments.get("trigger", ""))


TOOLS: dict[str, LocalTool] = dict(
    [
        api.AGENCY_MOA_PRESETS.answered_by(list_presets),
        api.AGENCY_MOA_RECOMMEND.answered_by(recommend),
        api.AGENCY_MOA_SHOW.answered_by(show),
        api.AGENCY_MOA_STATUS.answered_by(status),
    ]
)
