"""Hermes's mixture-of-agents presets, as Hermes itself would read them, and when one is worth its cost."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.common.hermes import hermes_home
from backstay.features.agency.profiles import hermes_root
from backstay.hermes.internals import NORMALIZE_MOA

from ....hosts.hermes_config import read_config, section

# Hermes adds a built-in preset to the user's, and replaces what it cannot use. Only its own code knows how.
_NORMALIZE = """
import json, pkgutil, sys
normalize_moa_config = pkgutil.resolve_name(sys.argv[1])
moa = json.load(sys.stdin)
moa["presets"] = {"default": {}, **moa["presets"]}
print(json.dumps(normalize_moa_config({"default_preset": "default", **moa})))
"""
_SECONDS = 30
# Work where one model's mistake is costly or hard to undo, or where one model has already failed.
TRIGGERS = {
    "security": r"secur\w*|vulnerab\w*|threat model\w*|authenticat\w*|authori[sz]ation|cryptograph\w*",
    "destructive": r"irreversibl\w*|data loss|drop (?:\w+ ){0,2}(?:table|column|database)|(?:schema|data\w*) migration",
    "architecture": r"architect\w*|redesign\w*|system design|trade-?offs?|breaking changes?",
    "release": r"go/no-go|release (?:readiness|decision|review)|ready to (?:ship|release)|(?:to|in) production",
    "blocked": r"stuck|keeps? failing|still fail\w*|failed (?:again|twice|repeatedly)|root cause",
    "disagreement": r"disagree\w*|second opinion|conflicting (?:advice|reviews|results)",
}


@dataclass(frozen=True)
class Presets:
    by_name: dict[str, api.MoaPreset]
    default: str
    # `agency.moa` in config.yaml.
    policy: Json
    # Why Hermes could not be asked; the presets are then only those written in config.yaml.
    unavailable: str

    def get(self, name: str) -> api.MoaPreset:
        if name not in self.by_name:
            advice = f"The presets are {', '.join(self.by_name)}." if self.by_name else self.unavailable
            raise BackstayError(Code.NOT_FOUND, f"Hermes has no MoA preset named {name[:80]!r}. {advice}")
        return self.by_name[name]

    @property
    def enabled(self) -> bool:
        return bool(self.policy.get("enabled", True))

    def why_not(self, name: str) -> str:
        """Empty if that preset can be used."""
        if self.unavailable:
            return self.unavailable
        if not self.enabled:
            return "`agency.moa.enabled` is off in config.yaml."
        if not self.by_name.get(name, {}).get("enabled"):
            return f"The preset {name} is missing or disabled."
        return ""

    def triggers(self) -> dict[str, str]:
        usual = str(self.policy.get("default_preset") or self.default)
        return dict.fromkeys(TRIGGERS, usual) | {str(k): str(v) for k, v in section(self.policy, "triggers").items()}


def load() -> Presets:
    config = read_config(hermes_home())
    moa = section(config, "moa")
    written = {str(name): section(moa, "presets", name) for name in section(moa, "presets")}
    effective = _ask_hermes(moa | {"presets": written})
    unavailable = "" if effective else "No Hermes that offers MoA was found; put a current `hermes` on the PATH."
    effective = effective or {
        "presets": written,
        "default_preset": moa.get("default_preset") or next(iter(written), ""),
    }
    by_name = {name: _describe(name, preset, written.get(name, {})) for name, preset in effective["presets"].items()}
    return Presets(by_name, str(effective["default_preset"]), section(config, "agency", "moa"), unavailable)


def _ask_hermes(moa: Json) -> Json | None:
    program = shutil.which("hermes")
    folders = [hermes_root() / "hermes-agent/venv" / name for name in ("bin", "Scripts")]
    folders += [Path(program).resolve().parent] if program else []
    for python in filter(None, (shutil.which("python", path=folder) for folder in folders)):
        try:
            given = json.dumps(moa, default=str).encode()
            environment = os.environ | {"HERMES_HOME": str(hermes_home())}
            done = subprocess.run(
                [python, "-I", "-c", _NORMALIZE, NORMALIZE_MOA.places[0]],
                input=given,
                env=environment,
                capture_output=True,
                timeout=_SECONDS,
            )
            return dict(json.loads(done.stdout))
        except (OSError, ValueError, subprocess.TimeoutExpired):
            continue
    return None


def _slots(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _model(slot: object) -> str:
    """Empty for a slot that Hermes drops."""
    if not (isinstance(slot, dict) and slot.get("provider") and slot.get("model")) or slot["provider"] == "moa":
        return ""
    return f"{slot['provider']}:{slot['model']}" + (f" ({effort})" if (effort := slot.get("reasoning_effort")) else "")


def _describe(name: str, preset: Json, written: Json) -> api.MoaPreset:
    warnings = []
    for key in ("reference_models", "aggregator"):
        slots = _slots(written.get(key))
        if written and not any(map(_model, slots)):
            warnings.append(f"`{key}` names no usable model, so Hermes uses its built-in choice.")
        elif not all(map(_model, slots)):
            warnings.append(f"Hermes drops an entry of `{key}`: each needs a `model` and a `provider` other than moa.")
    fanout = str(preset.get("fanout") or "per_iteration")
    if (asked := str(written.get("fanout") or fanout).lower()) != fanout.lower():
        warnings.append(f"This Hermes does not know `fanout: {asked}`, and uses {fanout}.")
    return {
        "name": name,
        "enabled": bool(preset.get("enabled", True)),
        "reference_models": list(filter(None, map(_model, _slots(preset.get("reference_models"))))),
        "aggregator": _model(preset.get("aggregator")),
        "fanout": fanout,
        "warnings": warnings,
    }


def recommend(task: str, trigger: str) -> api.MoaAdvice:
    if not (task.strip() or trigger.strip()):
        raise BackstayError(Code.INVALID_ARGUMENT, f"Pass `task_text`, or a `trigger`: {', '.join(TRIGGERS)}.")
    presets = load()
    triggers, reason = presets.triggers(), ""
    # `architecture_review` means `architecture`.
    named = (
        trigger if trigger in triggers else next((t for t in triggers if t in re.split(r"[\W_]+", trigger.lower())), "")
    )
    if named:
        reason = f"The trigger is {named}."
    for name, pattern in TRIGGERS.items():
        if not named and (match := re.search(rf"\b(?:{pattern})\b", f"{trigger.replace('_', ' ')}\n{task}", re.I)):
            named, reason = name, f"The words {match[0]!r} point to the trigger {name}."
    if not named:
        return {"recommended": False, "reason": f"One model should do; no trigger matches ({', '.join(triggers)})."}
    preset = triggers[named]
    if obstacle := presets.why_not(preset):
        return {"recommended": False, "reason": f"{reason} {obstacle}", "trigger": named}
    start = "`/moa PROMPT`" if preset == presets.default else f"`/model {preset} --provider moa`"
    calls = len(presets.by_name[preset]["reference_models"]) + 1
    next_step = f"The user starts it with {start}. It takes {calls} models in place of one."
    return {"recommended": True, "reason": reason, "trigger": named, "preset": preset, "next": next_step}
