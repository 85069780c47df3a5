"""A verdict in the forms that CI systems read."""

import json
from urllib.parse import quote

from backstay import __version__
from backstay.common import api


def as_sarif(reply: api.CheckChangeResponse) -> str:
    """SARIF 2.1.0. A check that could not look is a run that did not succeed, so it never passes for a clean one."""
    results = [_result(problem, "error") for problem in reply["new_problems"]]
    results += [_result(problem, "note") for problem in reply["advisories"]]
    remarks = [{"level": "warning", "message": {"text": text}} for text in _gaps(reply)]
    remarks += [{"level": "note", "message": {"text": note}} for note in reply["notes"]]
    rules = [{"id": rule} for rule in sorted({str(result["ruleId"]) for result in results})]
    run = {
        "tool": {"driver": {"name": "Backstay", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not _gaps(reply), "toolExecutionNotifications": remarks}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2)


def _result(problem: api.Problem, level: str) -> dict[str, object]:
    place = {
        "artifactLocation": {"uri": quote(problem["file_path"]), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": problem["line"], "startColumn": problem["column"]},
    }
    text = {"text": problem["message"]}
    return {"ruleId": _rule(problem), "level": level, "message": text, "locations": [{"physicalLocation": place}]}


def as_annotations(reply: api.CheckChangeResponse) -> str:
    """Workflow commands of GitHub Actions."""
    lines = [_annotation("error", problem) for problem in reply["new_problems"]]
    lines += [_annotation("notice", problem) for problem in reply["advisories"]]
    lines += [f"::warning title=Backstay::{_escaped(text)}" for text in _gaps(reply)]
    return "\n".join([*lines, f"Backstay: {reply['verdict']}. {_escaped(reply['reason']).replace('##[', '## [')}"])


def _annotation(level: str, problem: api.Problem) -> str:
    facts = {"file": problem["file_path"], "line": problem["line"], "col": problem["column"], "title": _rule(problem)}
    values = (f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}" for name, value in facts.items())
    return f"::{level} {','.join(values)}::{_escaped(problem['message'])}"


def _escaped(text: str) -> str:
    """So that no message can start a command of its own."""
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _rule(problem: api.Problem) -> str:
    return "/".join(filter(None, [problem["source"], problem["code"]]))


def _gaps(reply: api.CheckChangeResponse) -> list[str]:
    return [reply["reason"]] if reply["verdict"] == "inconclusive" or reply["unchecked"] else []
