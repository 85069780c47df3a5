"""`run`, `distill` and `rewind`: the distiller in any terminal."""

import argparse
import contextlib
import io
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from typing import IO, Any

from backstay import BackstayError
from backstay.common.distilled import SHORT_CHARS
from backstay.common.errors import Code
from backstay.features.omni import options as omni_options
from backstay.features.omni import transparent
from backstay.features.omni.capture import read_output
from backstay.features.omni.shell import shell_exit_code
from backstay.quiet import QuietClient

from ...client import Client

_NOT_FOUND, _NOT_EXECUTABLE = 127, 126


def register(commands: Any) -> None:
    parser = commands.add_parser("run", help="run a command, distil its output, and keep its exit code")
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="-- COMMAND ...")
    parser.set_defaults(run=run)

    parser = commands.add_parser("distill", help="distil the output that is piped in")
    parser.add_argument("--command", default="", help="the command that printed it")
    parser.add_argument("--exit-code", type=int, default=0, help="that command's exit code")
    parser.set_defaults(run=distill)

    parser = commands.add_parser("rewind", help="print the raw text behind distilled output")
    parser.add_argument("hash")
    parser.add_argument("lines", nargs="?", default="", help="a line or a range, as in a marker: 12-140")
    parser.add_argument("--pattern", help="only lines with this text or regular expression")
    parser.set_defaults(run=rewind)


def run(options: argparse.Namespace) -> int:
    command = options.command[options.command[:1] == ["--"] :]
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


def distill(options: argparse.Namespace) -> None:
    if sys.stdin.isatty():
        raise BackstayError(Code.INVALID_ARGUMENT, "Pipe the output in, as in: make 2>&1 | backstay distill")
    with tempfile.TemporaryFile() as output:
        shutil.copyfileobj(sys.stdin.buffer, output)
        _print_distilled(output, options.command, options.exit_code)


def _print_distilled(output: IO[bytes], command: str, exit_code: int) -> None:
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
            client.call("omni_stats")


def _warn(reason: str) -> None:
    print(f"backstay: {reason}", file=sys.stderr)


def rewind(options: argparse.Namespace) -> None:
    start, dash, end = options.lines.partition("-")
    arguments = {"hash": options.hash, "start_line": start, "end_line": end if dash else start, "full": True}
    reply = Client().call("omni_rewind", {k: v for k, v in arguments.items() if v} | {"pattern": options.pattern})
    sys.stdout.buffer.write(reply["text"].encode())
    if note := reply.get("note"):
        _warn(note)
