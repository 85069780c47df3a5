"""Runs a command that may hang, fork or flood, and leaves none of its processes behind."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from backstay.core.process import kill
from backstay.features.omni.capture import read_output

OUT_OF_TIME = "was still running when the time was up"
_MOST_OUTPUT_BYTES = 64_000_000
_MOST_PROCESSES = 500
_LOOK_EVERY_SECONDS = 0.2
# Every descendant inherits it, even one that leaves the process group and outlives its parent.
_MARK = "BACKSTAY_TEST_RUN"


class Ended(NamedTuple):
    output: str
    # None if it was stopped, and `why_stopped` then says why.
    exit_code: int | None
    why_stopped: str


def run(words: Sequence[str], folder: Path, environment: Mapping[str, str], deadline: float) -> Ended:
    mark, family = uuid.uuid4().hex, set[psutil.Process]()
    # A file, not a pipe: a child that stays in the background would hold a pipe open.
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(
            _spelled_for_windows(words, folder, environment) if sys.platform == "win32" else words,
            cwd=folder,
            env={**environment, _MARK: mark},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        first, why = psutil.Process(child.pid), ""
        born = first.create_time()
        try:
            while not why and not _ends_soon(child, deadline):
                living = first.children(recursive=True)
                family.update(living)
                why = _why_stop(deadline, os.fstat(output.fileno()).st_size, len(living))
        finally:
            kill(child)
            _end_all(family, mark, born)
        return Ended(read_output(output, _MOST_OUTPUT_BYTES // 4), None if why else child.returncode, why)


def _spelled_for_windows(words: Sequence[str], folder: Path, environment: Mapping[str, str]) -> list[str]:
    """Windows finds neither `npx.cmd` by the name `npx`, nor a program that is relative to the child's folder."""
    program = str(folder / words[0]) if "/" in words[0] else words[0]
    return [shutil.which(program, path=environment.get("PATH")) or program, *words[1:]]


def _ends_soon(child: "subprocess.Popen[bytes]", deadline: float) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(max(0, min(_LOOK_EVERY_SECONDS, deadline - time.monotonic())))
    return child.returncode is not None


def _why_stop(deadline: float, output_bytes: int, processes: int) -> str:
    if output_bytes > _MOST_OUTPUT_BYTES:
        return f"printed over {_MOST_OUTPUT_BYTES // 10**6} MB, and was stopped"
    if processes > _MOST_PROCESSES:
        return f"started over {_MOST_PROCESSES} processes, and was stopped"
    return OUT_OF_TIME if time.monotonic() >= deadline else ""


def _end_all(family: set[psutil.Process], mark: str, born: float) -> None:
    """Again and again, as one may fork while another is being ended. psutil spares a new owner of an old id."""
    ended: set[psutil.Process] = set()
    while left := (family | {p for p in psutil.process_iter() if _is_marked(p, mark, born)}) - ended:
        for process in left:
            with contextlib.suppress(psutil.Error):
                process.kill()
        ended |= left


def _is_marked(process: psutil.Process, mark: str, born: float) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.create_time() >= born and process.environ().get(_MARK) == mark
    return False
