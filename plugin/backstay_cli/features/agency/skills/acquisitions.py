"""A skill's way into a profile and out again. What is installed is the very copy that was scanned."""

import contextlib
import json
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from backstay import BackstayError
from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.files import write_atomically
from backstay.common.hermes import hermes_home
from backstay.common.redaction import redact
from backstay.common.snapshots import content_hash

from ....files.locks import locked
from .library import MAIN_FILE, Skill, read_files
from .scan import scan
from .sources import state_folder

_TOKEN_SECONDS = 3600
_MOST_SHOWN = 40
_LONGEST_REPORT = 20_000
_HELPED = ("helped", "helpful", "useful", "success", "succeeded")
_PASSED = ("true", "passed", "pass", "ok", "success")


@dataclass
class Acquisition:
    acquisition_id: str
    identifier: str
    task_id: str
    # The Hermes profile's folder.
    home: str
    hash: str
    expires: float
    state: str = "inspected"
    nominated: bool = False
    report: Json = field(default_factory=dict)
    history: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.identifier.partition("/")[2]

    @property
    def folder(self) -> Path:
        return Path(self.home, "skills/acquired", self.name)

    @property
    def record(self) -> Path:
        return _records() / f"{self.acquisition_id}.json"

    @property
    def pinned(self) -> Path:
        return state_folder() / "pinned" / self.acquisition_id

    @property
    def is_installed(self) -> bool:
        return self.state not in ("inspected", "removed")

    def is_modified(self) -> bool:
        try:
            return self.is_installed and _hash(read_files(self.folder)) != self.hash
        except BackstayError:
            return True

    def enter(self, state: str, reason: str = "") -> None:
        self.state = state
        self.history.append(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {state} {redact(reason)[:500]}".strip())
        write_atomically(self.record, json.dumps(asdict(self), indent=2).encode())


def _records() -> Path:
    return state_folder() / "acquisitions"


def _hash(files: Mapping[str, bytes]) -> str:
    return content_hash("".join(f"{name}\0{content_hash(files[name])}\0" for name in sorted(files)).encode())


def _id_for(token: str) -> str:
    return f"skill-{content_hash(token.strip().encode())[:12]}"


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    """All at once, so that Hermes never loads half a skill."""
    draft = folder.with_name(f".{secrets.token_hex(8)}")
    try:
        for name, data in files.items():
            write_atomically(draft / name, data, 0o755 if data.startswith(b"#!") else 0o644)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def get(acquisition_id: str) -> Acquisition:
    path = _records() / f"{acquisition_id}.json"
    if not (re.fullmatch(r"skill-[0-9a-f]{12}", acquisition_id) and path.exists()):
        advice = "agency_skill_install gives the id, and `backstay staff skills` lists them."
        raise BackstayError(Code.NOT_FOUND, f"There is no acquisition {acquisition_id[:80]!r}. {advice}")
    try:
        return Acquisition(**json.loads(read(path)))
    except (ValueError, TypeError):
        raise BackstayError(Code.FAILED_PRECONDITION, f"{path} is damaged; delete it.") from None


def every() -> list[Acquisition]:
    return sorted((get(path.stem) for path in _records().glob("skill-*.json")), key=lambda found: found.expires)


@contextlib.contextmanager
def _own(acquisition_id: str) -> Iterator[Acquisition]:
    with locked(state_folder() / "acquisitions.lock"):
        acquisition = get(acquisition_id)
        if Path(acquisition.home) != hermes_home().resolve():
            message = f"That skill was taken on by the profile at {acquisition.home}. Inspect it again for this one."
            raise BackstayError(Code.PERMISSION_DENIED, message)
        yield acquisition


def inspect(skill: Skill, task_id: str) -> api.SkillInspection:
    skill.text()  # Refuses one that would be too large to activate.
    files = read_files(skill.folder)
    findings = scan(files)
    verdict = "caution" if findings else "clean"
    if any(finding["blocks"] for finding in findings):
        verdict = "blocked"
    reply: api.SkillInspection = {"verdict": verdict, "identifier": skill.identifier, "hash": _hash(files)}
    if verdict != "blocked":
        token, expires = secrets.token_hex(16), time.time() + _TOKEN_SECONDS
        new = Acquisition(
            _id_for(token), skill.identifier, task_id[:200], str(hermes_home().resolve()), reply["hash"], expires
        )
        with locked(state_folder() / "acquisitions.lock"):
            _forget_expired()
            _write(new.pinned, files)
            new.enter("inspected", verdict)
        reply["inspection_token"] = token
    more = [f"and {len(files) - _MOST_SHOWN} more"] if len(files) > _MOST_SHOWN else []
    return reply | {"files": [*list(files)[:_MOST_SHOWN], *more], "findings": findings[:_MOST_SHOWN]}


def _forget_expired() -> None:
    for acquisition in every():
        if acquisition.state == "inspected" and acquisition.expires < time.time():
            shutil.rmtree(acquisition.pinned, ignore_errors=True)
            acquisition.record.unlink()


def install(token: str) -> Acquisition:
    again = BackstayError(
        Code.NOT_FOUND, "That token is unknown, spent or over an hour old; call agency_skill_inspect again."
    )
    if not (_records() / f"{_id_for(token)}.json").exists():
        raise again
    with _own(_id_for(token)) as acquisition:
        if acquisition.is_installed:
            return acquisition
        files = read_files(acquisition.pinned)
        if acquisition.state == "removed" or acquisition.expires < time.time() or _hash(files) != acquisition.hash:
            raise again
        holder = next((other for other in every() if other.is_installed and other.folder == acquisition.folder), None)
        if holder and holder.hash == acquisition.hash and not holder.is_modified():
            return holder
        if rival := _same_name(Path(acquisition.home), acquisition.name):
            advice = f"Call agency_skill_cleanup on {holder.acquisition_id} first." if holder else "Use that one."
            raise BackstayError(Code.CONFLICT, f"This profile has a skill of that name, at {rival}. {advice}")
        if holder:
            holder.enter("removed", "Its folder was deleted.")
        _write(acquisition.folder, files)
        acquisition.enter("installed")
        return acquisition


def _same_name(profile: Path, name: str) -> Path | None:
    return next((path.parent for path in profile.glob(f"skills/**/{name}/{MAIN_FILE}")), None)


def _require_intact(acquisition: Acquisition) -> None:
    if not acquisition.is_installed:
        raise BackstayError(
            Code.FAILED_PRECONDITION, f"{acquisition.identifier} is not installed; inspect and install it."
        )
    if acquisition.is_modified():
        advice = "Delete or move that folder, then inspect and install the skill again."
        raise BackstayError(Code.CONFLICT, f"{acquisition.folder} has changed since it was inspected. {advice}")


def activate(acquisition_id: str) -> tuple[Acquisition, str]:
    with _own(acquisition_id) as acquisition:
        _require_intact(acquisition)
        acquisition.enter("active")
        return acquisition, Skill("", acquisition.name, acquisition.folder).text()


def report(acquisition_id: str, account: api.SkillReportRequest) -> Acquisition:
    if len(json.dumps(account, ensure_ascii=False)) > _LONGEST_REPORT:
        raise BackstayError(Code.TOO_LARGE, f"A report holds {_LONGEST_REPORT:,} characters; leave out the logs.")
    with _own(acquisition_id) as acquisition:
        if not acquisition.is_installed:
            raise BackstayError(
                Code.FAILED_PRECONDITION, "Report on a skill while it is installed, before cleaning up."
            )
        checks = [_passed(check) for check in account["validation"]]
        was_used = acquisition.state != "installed" and not acquisition.is_modified()
        helped = account["outcome"].strip().lower() in _HELPED and any(map(str.strip, account["materiality"]))
        acquisition.nominated = was_used and helped and bool(checks) and all(checks)
        acquisition.report = {
            "outcome": redact(account["outcome"]),
            "summary": redact(account["summary"]),
            "materiality": [redact(line) for line in account["materiality"]],
            "validation": [redact(json.dumps(check, ensure_ascii=False)) for check in account["validation"]],
        }
        acquisition.enter("reported" if acquisition.state != "installed" else "installed", account["outcome"])
        return acquisition


def _passed(check: Json) -> bool:
    verdict = next((check[key] for key in ("passed", "status", "result") if key in check), "")
    return str(verdict).lower() in _PASSED


def clean_up(acquisition_id: str, reason: str) -> Acquisition:
    with _own(acquisition_id) as acquisition:
        if acquisition.state == "removed":
            return acquisition
        if acquisition.is_installed and acquisition.folder.exists():
            if acquisition.is_modified():
                message = f"{acquisition.folder} has been edited, so it was kept. The user can delete it by hand."
                raise BackstayError(Code.CONFLICT, message)
            shutil.rmtree(acquisition.folder)
        if not acquisition.nominated:
            shutil.rmtree(acquisition.pinned, ignore_errors=True)
        acquisition.enter("removed", reason)
        return acquisition


def share(acquisition_id: str, profiles: list[Path]) -> list[Path]:
    """Give the pinned copy to each profile that has no skill of its name, and return those."""
    acquisition = get(acquisition_id)
    files = read_files(acquisition.pinned)
    if _hash(files) != acquisition.hash:
        raise BackstayError(
            Code.FAILED_PRECONDITION, f"The inspected copy of {acquisition.identifier} is gone; inspect it again."
        )
    lacking = [profile for profile in profiles if not _same_name(profile, acquisition.name)]
    for profile in lacking:
        _write(profile / "skills/shared" / acquisition.name, files)
    return lacking
