"""Where the steps of a plan come from: a workflow, the host's model, or the goal's own wording."""

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import cast

from ...common import api
from ...common.catalog import Json
from ...common.errors import BackstayError, Code
from . import policy

_BLANK = re.compile(r"\{(\w+)\}")
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*]|\d+[.)])[ \t]+(\S.*)", re.MULTILINE)
_THEN = re.compile(r"(?:[,.;] (?:and )?| and )then\b,? |; ", re.IGNORECASE)
_TITLE_CHARS = 120
_STEP_KEYS = ("title", "description", "skill", "after", "coding")
_PROMPT = """\
Split the goal below into as few steps as it needs, eight at most, for a team of agents. Each agent sees only its own \
step and the results of those that it comes after, so make each description complete.

Answer with a JSON list and nothing else. A step is {{"title": text, "description": text, "skill": text, \
"after": [numbers of earlier steps, from 1], "coding": whether it reads or edits the repository}}.
The team's skills: {skills}.

The goal:
{goal}"""


def from_workflow(name: str, context: Json) -> list[api.PlanStep]:
    known = tomllib.loads(Path(__file__).with_name("workflows.toml").read_text("utf-8")) | policy.load().workflows
    if name not in known:
        message = f"There is no workflow {name[:80]!r}. There are: {', '.join(known)}. Add yours to {policy.path()}."
        raise BackstayError(Code.NOT_FOUND, message)
    if not isinstance(steps := known[name], list) or not all(isinstance(step, dict) for step in steps):
        policy.refuse(f"each step of a workflow is a table `[[workflows.{name}]]`")

    def fill(blank: re.Match[str]) -> str:
        if blank[1] not in context:
            raise BackstayError(Code.INVALID_ARGUMENT, f"The workflow {name} needs `{blank[1]}` in its `context`.")
        return str(context[blank[1]])

    filled = [
        {"after": [before] if before else []}
        | {key: _BLANK.sub(fill, value) if isinstance(value, str) else value for key, value in step.items()}
        for before, step in enumerate(steps)
    ]
    # The stack checks each step, as it does a caller's own.
    return cast(list[api.PlanStep], filled)


def from_wording(goal: str) -> list[api.PlanStep]:
    """A chain of the goal's list items, or of its clauses. A goal with neither is planned, done and checked."""
    text = " ".join(goal.split())
    parts = items if len(items := _LIST_ITEM.findall(goal)) > 1 else list(filter(None, _THEN.split(text)))
    if len(parts) < 2:
        parts = [f"{stage}: {text}" for stage in ("Plan", "Do", "Check")]
    return [
        {
            "title": part.strip()[:_TITLE_CHARS],
            "description": f"{part.strip()}\n\nThis is step {before + 1} of {len(parts)} towards the goal:\n{goal}",
            "after": [before] if before else [],
        }
        for before, part in enumerate(parts)
    ]


def from_model(ask: Callable[[str], str], goal: str, skills: list[str]) -> list[api.PlanStep]:
    answer = ask(_PROMPT.format(goal=goal, skills=", ".join(skills) or "none are registered"))
    # Models wrap their JSON in fences and prose.
    start = re.search(r"\[\s*\{", answer)
    try:
        steps = json.JSONDecoder().raw_decode(answer, start.start() if start else 0)[0]
        known = [{key: step[key] for key in _STEP_KEYS if key in step} | {"title": step["title"]} for step in steps]
        return cast(list[api.PlanStep], known)
    except (ValueError, TypeError, KeyError):
        message = "The model's answer was not a plan, so no task was made. Try again, or give your own `steps`."
        raise BackstayError(Code.UNAVAILABLE, message) from None
