"""The code verbs that do more in a terminal than pass on their words."""

import sys
from pathlib import Path
from typing import cast

import click

from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.files import decode
from backstay.features.code.verbs import CHECK, CONTEXT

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


def _show_check(tool: str, arguments: Json, as_json: bool) -> int:
    form, is_lenient = arguments.pop("form"), arguments.pop("allow_inconclusive")
    if form == "text":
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
    click.Option(["--allow-inconclusive"], is_flag=True, help="Exit with 0 when it could not look."),
]
check.epilog = "--patch takes a file, or - for stdin. It exits with 1 when failed, 2 when inconclusive, 3 on an error."

context = verb_command("context", CONTEXT, _join_task)
context.params.append(click.Argument(["phrase"], nargs=-1, metavar="[TASK]..."))
