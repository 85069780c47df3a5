"""The built-in steps on the plain machine, where no host does them with tools of its own."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from ...common.files import decode, encoded_like, write_atomically
from ...common.settings import SnapshotLimits
from ...core.host import ONLY_HERMES
from ...core.process import Finished, Watch
from ...effect import NotFoundError, Timeout, on_interrupt
from ...sync.exclusions import reason_by_content, reason_by_name
from ...sync.ignoring import IgnoreRules
from ...sync.names import native, portable
from ...sync.roots import git_root
from .errors import FileError, Refused


def _is_private(file: Path, root: Path) -> bool:
    if not file.is_relative_to(root):
        return True
    name = portable(file.relative_to(root).as_posix())
    rules = IgnoreRules.read(root / ".gitignore", root / ".backstayignore")
    return bool(reason_by_name(name)) or IgnoreRules(rules).ignores(name)


class Machine:
    def __init__(self, run: Callable[[str, Path, float, Watch], Finished], *, is_confined: bool) -> None:
        self._run = run
        # An MCP host cannot see inside a call, so its own rules for commands and files would not apply.
        self.is_confined = is_confined

    def running(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def why_not(self, operation: str) -> str:
        if operation == "delegate":
            return f"delegate {ONLY_HERMES}"
        if self.is_confined and operation in ("shell", "write_file"):
            advice = "Use the host's own tool, or have the user set BACKSTAY_EFFECT_SHELL=1."
            return f"{operation} is off over MCP. {advice}"
        return ""

    def why_not_edit(self, content: bytes) -> str:
        return ""

    def shell(self, folder: Path, command: str, seconds: float) -> tuple[str, int]:
        finished = self._run(command, folder, seconds, on_interrupt)
        if finished.timed_out:
            raise Timeout(f"The command was stopped after {seconds:.0f} s.", output=finished.output)
        return finished.output, finished.exit_code

    def read_file(self, folder: Path, path: str) -> str:
        file, limit = (folder / Path(native(path)).expanduser()).resolve(), SnapshotLimits.load().max_file_bytes
        if self.is_confined and _is_private(file, (git_root(folder) or folder).resolve()):
            raise Refused(f"{path} is outside the project, ignored, or may hold secrets; use the host's own tool.")
        if not file.is_file():
            raise NotFoundError(f"{path} is not a file; relative paths start from {folder}.")
        if file.stat().st_size > limit:
            raise FileError(f"{path} is over {limit:,} bytes (BACKSTAY_MAX_FILE_BYTES); read a part of it another way.")
        reason = reason_by_content(data := file.read_bytes())
        if reason == "binary":
            raise FileError(f"{path} is not text.")
        if reason and self.is_confined:
            raise Refused(f"{path} holds a key; read it with the host's own tool.")
        return decode(data)

    def write_file(self, folder: Path, path: str, content: str) -> None:
        """A file that exists keeps its mode and its byte-order mark."""
        file = (folder / Path(native(path)).expanduser()).resolve()
        if file.exists() and not file.is_file():
            raise FileError(f"{path} is not a regular file.")
        data = encoded_like(file.read_bytes() if file.exists() else b"", content)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, data, file.stat().st_mode & 0o777 if file.exists() else 0o666)

    def delegate(self, goal: str, context: str) -> str:
        raise Refused(self.why_not("delegate"))
