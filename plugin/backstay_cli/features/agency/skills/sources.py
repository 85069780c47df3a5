"""Where skills come from: folders, and clones of git repositories. Only the user adds one; no tool does."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from backstay import BackstayError
from backstay.common.disk import read
from backstay.common.environment import home
from backstay.common.errors import Code
from backstay.common.files import write_atomically
from backstay.common.redaction import redact
from backstay.sync import git

from ....files.locks import locked

HOW_TO_ADD = "The user adds one with `backstay staff sources add NAME FOLDER_OR_GIT_URL`."
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_GIT_ADDRESS = re.compile(r"(?:https?|ssh|git|file)://\S+|\w[\w.-]*@\w[\w.-]*:\S+")
_GIT_SECONDS = 120


def state_folder() -> Path:
    return home() / "skills"


@dataclass(frozen=True)
class Source:
    name: str
    location: str
    # A branch or a tag; empty for the repository's default branch.
    ref: str = ""

    @property
    def is_git(self) -> bool:
        return bool(_GIT_ADDRESS.fullmatch(self.location))

    @property
    def folder(self) -> Path:
        return state_folder() / "clones" / self.name if self.is_git else Path(self.location)

    def commit(self) -> str:
        has_clone = self.is_git and (self.folder / ".git").exists()
        return (git.ask(self.folder, "rev-parse", "--short=12", "HEAD") or "") if has_clone else ""

    def require_folder(self) -> Path:
        if not self.folder.is_dir():
            advice = "agents_update fetches it." if self.is_git else "Put it back, or remove the source."
            raise BackstayError(
                Code.FAILED_PRECONDITION, f"The source {self.name} is missing at {self.folder}. {advice}"
            )
        return self.folder

    def fetch(self) -> None:
        """A new shallow clone replaces the old one, so a failure loses nothing and rewritten history is no trouble."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder.parent, prefix=".") as scratch:
            draft, branch = Path(scratch, "new"), [f"--branch={self.ref}"] if self.ref else []
            _git(self.name, "clone", "--quiet", "--depth=1", *branch, "--", self.location, str(draft))
            with locked(state_folder() / "clones.lock"):
                if self.folder.exists():
                    self.folder.rename(Path(scratch, "old"))
                draft.rename(self.folder)


def _git(source: str, *arguments: str) -> None:
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    with tempfile.TemporaryFile() as output:
        try:
            # In a session of its own, ssh has no terminal to ask for a passphrase on.
            subprocess.run(
                ["git", *arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=_GIT_SECONDS,
                start_new_session=True,
                check=True,
            )
        except (subprocess.SubprocessError, OSError) as error:
            output.seek(0)
            cause = redact(" ".join(output.read(400).decode(errors="replace").split()) or str(error))
            message = f"git could not fetch {source}; check its address and your access. {cause}"
            raise BackstayError(Code.UNAVAILABLE, message) from None


def _file() -> Path:
    return state_folder() / "sources.json"


def configured() -> list[Source]:
    try:
        found = [Source(name, **entry) for name, entry in json.loads(read(_file()) or "{}").items()]
        if not all(_NAME.fullmatch(source.name) and source.folder for source in found):
            raise ValueError("a name is not letters, digits and dashes")
    except (ValueError, TypeError, AttributeError) as error:
        raise BackstayError(Code.FAILED_PRECONDITION, f"{_file()} is damaged; correct or delete it: {error}.") from None
    return found


def chosen(name: str = "") -> list[Source]:
    """The source of that name, or with none all of them."""
    known = configured()
    if not name or (name == "all" and all(source.name != name for source in known)):
        return known
    if matches := [source for source in known if source.name == name]:
        return matches
    advice = f"The sources are {', '.join(source.name for source in known)}." if known else HOW_TO_ADD
    raise BackstayError(Code.NOT_FOUND, f"There is no skill source named {name[:80]!r}. {advice}")


def add(name: str, location: str, ref: str = "") -> Source:
    if not _NAME.fullmatch(name) or name == "all":
        message = f"{name[:80]!r} cannot name a source. Use up to 64 lower-case letters, digits and dashes."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    source = Source(name, location, ref)
    if location.startswith("http") and "@" in urlsplit(location).netloc:
        advice = "Leave it out, and let git's credential helper or an SSH key supply it."
        raise BackstayError(Code.INVALID_ARGUMENT, f"That address holds a login. {advice}")
    if not source.is_git:
        source = Source(name, str(Path(location).expanduser().resolve()))
        if ref or not source.folder.is_dir():
            problem = "takes no --ref, as it is not a git URL" if ref else "is neither a folder nor a git URL"
            raise BackstayError(Code.INVALID_ARGUMENT, f"{location[:200]} {problem}.")
    with locked(state_folder() / "sources.lock"):
        known = configured()
        if any(other.name == name and other != source for other in known):
            raise BackstayError(Code.CONFLICT, f"The source {name} exists. Remove it first, or choose another name.")
        if source.is_git:
            source.fetch()
        _save([*known, source])
    return source


def remove(name: str) -> None:
    with locked(state_folder() / "sources.lock"):
        gone = chosen(name or "?")
        _save([source for source in configured() if source not in gone])
        for source in gone:
            if source.is_git:
                shutil.rmtree(source.folder, ignore_errors=True)


def _save(sources: list[Source]) -> None:
    entries = {source.name: {"location": source.location, "ref": source.ref} for source in sources}
    write_atomically(_file(), json.dumps(entries, indent=2).encode())
