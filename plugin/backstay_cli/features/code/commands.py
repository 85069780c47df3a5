"""The code verbs that do more in a terminal than pass on their words."""

import sys
from pathlib import Path

import click

from backstay.common.catalog import Json
from backstay.common.files import decode
from backstay.features.code.verbs import CHECK, CONTEXT

from ...output.verbs import verb_command


def _read_patch(arguments: Json) -> Json:
    if source := arguments.get("patch"):
        arguments["patch"] = decode(sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes())
    return arguments


def _join_task(arguments: Json) -> Json:
    typed = " ".join(arguments.pop("phrase", ()))
    return arguments | {"task": arguments.get("task") or typed}


check = verb_command("check", CHECK, _read_patch)
check.epilog = "--patch takes a file, or - for stdin. It exits with 1 when failed, 2 when inconclusive, 3 on an error."

context = verb_command("context", CONTEXT, _join_task)
context.params.append(click.Argument(["phrase"], nargs=-1, metavar="[TASK]..."))
