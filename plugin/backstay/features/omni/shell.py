"""Runs the command of `omni_cmd`."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

from ...common.catalog import names_in
from ...common.errors import BackstayError, Code
from ...core.process import Finished, Watch, kill
from .capture import read_output
from .options import load
from .settings import OmniOptions

_TIMED_OUT = 124


def require_enabled(options: OmniOptions) -> None:
    if not (options.enabled and options.enable_omni_cmd):
        advice = "To allow it, the user sets BACKSTAY_OMNI_CMD=1, or `enable_omni_cmd` in the distiller's config.json."
        raise BackstayError(Code.PERMISSION_DENIED, f"omni_cmd runs shell commands, and is turned off. {advice}")


def unwanted_variables(options: OmniOptions) -> set[str]:
    return {"BACKSTAY_TOKEN", *names_in(options.dangerous_env_vars)} if options.sanitize_env else set()


def shell_exit_code(returncode: int) -> int:
    """Python gives the signal that ended a process as a negative number; shells add it to 128."""
    return 128 - returncode if returncode < 0 else returncode


def run(
    command: str,
    folder: Path,
    seconds: float,
    options: OmniOptions,
    watch: Watch = contextlib.nullcontext,
) -> Finished:
    if not folder.is_dir():
        raise BackstayError(Code.NOT_FOUND, f"{folder} is not a folder; correct `cwd`.")
    if not command.strip() or "\0" in command:
        raise BackstayError(Code.INVALID_ARGUMENT, "`command` must be a command line, with no NUL character.")
    unwanted = unwanted_variables(options)
    # Files, not pipes: a child that stays in the background would hold a pipe open.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env={name: value for name, value in os.environ.items() if name not in unwanted},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stdout if options.include_stderr_in_distillation else stderr,
            start_new_session=True,
        )
        try:
            with watch(lambda: kill(process)), contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(seconds)
        finally:
            if timed_out := process.returncode is None:
                kill(process)
        exit_code = _TIMED_OUT if timed_out else shell_exit_code(process.returncode)
        limit = options.max_input_chars
        return Finished(read_output(stdout, limit), read_output(stderr, limit), exit_code, timed_out)


def run_merged(command: str, folder: Path, seconds: float, watch: Watch) -> Finished:
    """With the user's options, but always with stderr as part of the output."""
    return run(command, folder, seconds, load().but(include_stderr_in_distillation=True), watch)
