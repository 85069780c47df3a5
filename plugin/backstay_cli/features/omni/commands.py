"""`run`, `distill` and `rewind`: the distiller in any terminal."""

import contextlib
import io
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from typing import IO

import click

from backstay import BackstayError
from backstay.common import api
from backstay.common.distilled import SHORT_CHARS
from backstay.common.errors import Code
from backstay.features.omni import options as omni_options
from backstay.features.omni import transparent
from backstay.features.omni.capture import read_output
from backstay.features.omni.shell import shell_exit_code
from backstay.quiet import QuietClient

from ...client import Client
from ...output.options import open_client

_NOT_FOUND, _NOT_EXECUTABLE = 127, 126


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, metavar="-- COMMAND...")
def run(command: tuple[str, ...]) -> int:
    """Run a command, and print only what matters of its output.

    It exits as the command did. Example: backstay run -- make test
    """
    if not command:
        raise BackstayError(Code.INVALID_ARGUMENT, "Name the command to run, as in: backstay run -- make test")
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(command, stdout=output, stderr=output)
        except OSError as error:
            print(f"backstay: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
            return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE
        # The command decides whether a signal ends it, and what it has printed is still shown.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, _: process.send_signal(received))
        exit_code = shell_exit_code(process.wait())
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        is_script = len(command) == 3 and command[1] in ("-c", "-lc") and command[0].endswith("sh")
        try:
            _print_distilled(output, command[2] if is_script else shlex.join(command), exit_code)
        except BrokenPipeError:  # As under `| head`, which must not change the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return exit_code


@click.command()
@click.option("--command", default="", help="The command that printed it.")
@click.option("--exit-code", type=int, help="That command's exit code. Without it, the text must show a failure.")
def distill(command: str, exit_code: int | None) -> None:
    """Shorten the output that is piped in.

    Example: make 2>&1 | backstay distill
    """
    if sys.stdin.isatty():
        raise BackstayError(Code.INVALID_ARGUMENT, "Pipe the output in, as in: make 2>&1 | backstay distill")
    with tempfile.TemporaryFile() as output:
        shutil.copyfileobj(sys.stdin.buffer, output)
        _print_distilled(output, command, exit_code)


def _print_distilled(output: IO[bytes], command: str, exit_code: int | None) -> None:
    raw = read_output(output, omni_options.load().max_input_chars)
    if len(raw) >= SHORT_CHARS:
        _start_embedded_stack()
    with QuietClient() as client:
        text = transparent.distilled(client, raw, command, exit_code, on_failure=_warn)
    output.seek(0)
    shutil.copyfileobj(output if text is None else io.BytesIO(text.encode()), sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _start_embedded_stack() -> None:
    """Unlike a hook, these commands were asked for, so the first of them waits for a stack that is not yet there."""
    with contextlib.suppress(BackstayError), Client() as client:
        if client.transport.locator.current() is None:
            api.OMNI_STATS.call(client)


def _warn(reason: str) -> None:
    print(f"backstay: {reason}", file=sys.stderr)


@click.command()
@click.argument("text_hash", metavar="HASH")
@click.argument("lines", default="")
@click.option("--pattern", help="Only lines with this text or regular expression.")
def rewind(text_hash: str, lines: str, pattern: str | None) -> None:
    """Print the full text behind shortened output.

    HASH is in that output. LINES is a line or a range, as in its markers: 12-140.
    """
    start, dash, end = lines.partition("-")
    arguments = {"hash": text_hash, "start_line": start, "end_line": end if dash else start, "full": True}
    # The line numbers are still text, which the client converts and checks.
    given = {name: value for name, value in arguments.items() if value}
    reply = open_client().call(api.OMNI_REWIND.name, given | {"pattern": pattern})
    sys.stdout.buffer.write(reply["text"].encode())
    if note := reply.get("note"):
        _warn(note)
