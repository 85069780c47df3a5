"""The code verbs that do more in a terminal than pass on their words."""

import json
import sys
from pathlib import Path
from typing import cast

import click

from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.files import decode
from backstay.common.render import for_person
from backstay.features.code.verbs import CHECK, CONTEXT, TEST

from ...output.options import open_client
from ...output.progress import call_with_progress
from ...output.verbs import EXIT_CODES, call_and_show, verb_command
from . import reports

_FORMS = {"sarif": reports.as_sarif, "github": reports.as_annotations}


def _read_patch(arguments: Json) -> Json:
    if source := arguments.get("patch"):
        arguments["patch"] = decode(sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes())
    return arguments


def _join_task(arguments: Json) -> Json:
    typed = " ".join(arguments.pop("phrase", ()))
    return arguments | {"task": arguments.get("task") or typed}


def _show_context(tool: str, arguments: Json, as_json: bool) -> int:
    """The lists of files and symbols only repeat the text, for programs."""
    return call_and_show(tool, arguments, as_json, without=("files", "symbols"))


def _check_and_test(arguments: Json, as_json: bool) -> int:
    """The tests do not run for a change that the checkers reject."""
    client = open_client()
    reply = call_with_progress(client, CHECK.tool, arguments)
    if not as_json:
        print(for_person(reply), flush=True)
    if reply["verdict"] != "failed":
        reply["run_tests"] = tests = call_with_progress(client, TEST.tool, arguments)
        if not as_json:
            print(f"\nThe tests:\n{for_person(tests)}")
        if tests["verdict"] != "passed":
            reply |= {"verdict": tests["verdict"], "reason": tests["reason"]}
    if as_json:
        print(json.dumps(reply, indent=2))
    return EXIT_CODES.get(reply["verdict"], 0)


def _show_check(tool: str, arguments: Json, as_json: bool) -> int:
    form, is_lenient = arguments.pop("form"), arguments.pop("allow_inconclusive")
    if arguments.pop("tests"):
        if form != "text" or "patch" in arguments:
            raise click.UsageError("--tests goes with neither --patch nor --format. Run `backstay test` on its own.")
        exit_code = _check_and_test(arguments, as_json)
    elif form == "text":
        exit_code = call_and_show(tool, arguments, as_json)
    else:
        reply = cast(api.CheckChangeResponse, call_with_progress(open_client(), tool, arguments | {"full": True}))
        print(_FORMS[form](reply))
        exit_code = EXIT_CODES.get(reply["verdict"], 0)
    return 0 if is_lenient and exit_code == EXIT_CODES["inconclusive"] else exit_code


check = verb_command("check", CHECK, _read_patch, _show_check)
check.params += [
    click.Option(
        ["--format", "form"],
        type=click.Choice(["text", *_FORMS]),
        default="text",
        help="Write SARIF for code scanning, or annotations for GitHub Actions.",
    ),
    click.Option(["--tests"], is_flag=True, help="Then run the tests too, as `backstay test` does."),
    click.Option(["--allow-inconclusive"], is_flag=True, help="Exit with 0 when it could not look."),
]
check.epilog = "--patch takes a file, or - for stdin. It exits with 1 when failed, 2 when inconclusive, 3 on an error."

context = verb_command("context", CONTEXT, _join_task, _show_context)
context.params.append(click.Argument(["phrase"], nargs=-1, metavar="[TASK]..."))
