"""Finds or installs the SDK. It brings its own Node.js and is large, so it lives in an environment of its own."""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common.environment import home
from backstay.common.errors import Code
from backstay.common.redaction import redact

from ..files.locks import locked

PACKAGE, VERSION = "deepseek-harness-sdk", "0.2.1rc2"
_PROBE = f"""
import importlib.metadata, deepseek_harness_runtime
assert deepseek_harness_runtime.bundled_runtime_path().exists()
print(importlib.metadata.version({PACKAGE!r}))
"""
_PROBE_SECONDS, _INSTALL_SECONDS = 30, 900
_PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"


@dataclass(frozen=True)
class Installation:
    python: str
    version: str


def _own() -> Path:
    return home() / "dsh"


def _probe(programs: Path) -> Installation | None:
    if not (python := shutil.which("python", path=programs)):
        return None
    try:
        done = subprocess.run([python, "-I", "-c", _PROBE], capture_output=True, text=True, timeout=_PROBE_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else Installation(python, done.stdout.strip())


def find() -> Installation | None:
    """Ours, or else the environment of a `dsh` that the user installed with pip."""
    theirs = shutil.which("dsh")
    return _probe(_own() / _PROGRAMS) or (_probe(Path(theirs).resolve().parent) if theirs else None)


def require() -> Installation:
    if found := find():
        return found
    advice = "dsh_bootstrap, or `backstay dsh bootstrap`, installs it."
    raise BackstayError(Code.FAILED_PRECONDITION, f"DeepSeek Harness is not installed. {advice}")


def bootstrap(force: bool) -> None:
    """The copy that is there stays until a new one works."""
    with locked(home() / "dsh.lock"):
        if not force and (found := find()) and found.version == VERSION:
            return
        with tempfile.TemporaryDirectory(dir=home(), prefix=".dsh-") as scratch:
            draft = Path(scratch, "new")
            _step(sys.executable, "-m", "venv", str(draft))
            _step(str(draft / _PROGRAMS / "python"), "-I", "-m", "pip", "install", "--quiet", f"{PACKAGE}=={VERSION}")
            if not _probe(draft / _PROGRAMS):
                raise BackstayError(Code.FAILED_PRECONDITION, f"{PACKAGE} has no runtime for this machine.")
            if _own().exists():
                _own().rename(Path(scratch, "old"))
            draft.rename(_own())


def _step(*command: str) -> None:
    try:
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_INSTALL_SECONDS, check=True)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        cause = redact((error.stderr or error.stdout or b"It took too long.").decode(errors="replace").strip())[-400:]
        message = f"{PACKAGE} could not be installed, and nothing was changed. Check that pip works here. {cause}"
        raise BackstayError(Code.UNAVAILABLE, message) from None
