"""Verbs of Hermes Agency that have no work here. Each says what to do in its place."""

import argparse
from typing import Any

from backstay.common.errors import BackstayError, Code

_ADVICE = {
    "sign-off-board": "A plan closes with its last step; `backstay agency approve TASK` lets a held task go on.",
    "cleanup-boards": "A project has one board, and ended tasks are kept; `backstay agency cancel TASK` ends one.",
    "skill-governance": "`agency_skill_report` nominates a skill, and `backstay staff share ID` gives it to all.",
    "fabric-metadata-sync": "There is no link to Hermes Fabric; `backstay agency registry --json` exports the team.",
}


def register(verbs: Any) -> None:
    for verb in _ADVICE:
        # With no `help` it is not listed, and with no prefix that can be typed it takes any options.
        parser = verbs.add_parser(verb, prefix_chars="\0", add_help=False)
        parser.add_argument("words", nargs="*")
        parser.set_defaults(run=_refuse, former_verb=verb)


def _refuse(options: argparse.Namespace) -> None:
    raise BackstayError(Code.NOT_FOUND, f"Backstay has no `{options.former_verb}`. {_ADVICE[options.former_verb]}")
