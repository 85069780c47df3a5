"""Verbs of Hermes Agency that have no work here. Each says what to do in its place."""

import functools

from backstay.common.errors import BackstayError, Code

from ...output.groups import Unparsed

_ADVICE = {
    "sign-off-board": "A plan closes with its last step; `backstay agency approve TASK` lets a held task go on.",
    "cleanup-boards": "A project has one board, and ended tasks are kept; `backstay agency cancel TASK` ends one.",
    "skill-governance": "`agency_skill_report` nominates a skill, and `backstay staff share ID` gives it to all.",
    "fabric-metadata-sync": "There is no link to Hermes Fabric; `backstay agency registry --json` exports the team.",
}


def _refuse(verb: str, words: list[str]) -> None:
    raise BackstayError(Code.NOT_FOUND, f"Backstay has no `{verb}`. {_ADVICE[verb]}")


VERBS = {verb: Unparsed(verb, functools.partial(_refuse, verb)) for verb in _ADVICE}
