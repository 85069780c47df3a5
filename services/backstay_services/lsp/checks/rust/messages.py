"""Reads what one build printed: its problems, what it compiled, and what stood in its way."""

import functools
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...cargo_home import DAMAGED, NOT_DOWNLOADED, NOT_SENT
from ...mirror import Mirror
from ...problems import Problem
from ..files import joined
from .builds import Build
from .layout import MANIFEST

Json = dict[str, Any]
# The code of a finding that the project's commands would accept. So an old one is new once they start to reject it.
ADVICE = "advice:"
_LONGEST_MESSAGE = 400
_NEEDS_NIGHTLY = "E0554"
_ASKED_FOR = re.compile(r"(?:implied by|command line with) `-W ([\w:-]+)`")
_SYNTAX = re.compile(r"^(expected (?!.* found struct)|unexpected |unknown start of token|unterminated )|delimiter")
_NO_CRATE = re.compile(
    r"no matching package|failed to select a version for the requirement|offline|lock file to be|checksum for"
)
_NEWER_RUST = re.compile(
    r"requires rustc [\d.]+|feature `edition\d+` is required|lock file version `?\d+|this version of Cargo"
)
_NO_TOOL = re.compile(
    r"(?i)not found|no such file|could not find|unable to find|failed to find|pkg-config|is .* installed"
)


@dataclass(frozen=True)
class Unit:
    """One run of the compiler that succeeded."""

    # What `cfg` saw beyond the system's own settings.
    settings: frozenset[str]
    system: str
    sources: frozenset[str]


class Result:
    def __init__(self, mirror: Mirror, root: str, build: Build, done: "subprocess.CompletedProcess[str]") -> None:
        self._mirror, self._root, self.build, self._said = mirror, root, build, done.stderr
        messages = [json.loads(line) for line in done.stdout.split("\n") if line.startswith('{"reason":')]
        self._messages = {
            kind: [m for m in messages if m["reason"] == kind] for kind in {m["reason"] for m in messages}
        }
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        # Why it did not compile everything: the stack lacks something, or an error stands in the way.
        self.lack = self.obstacle = ""
        self.is_unloadable = bool(done.returncode) and "build-finished" not in self._messages
        self.lacks_crates = self.is_unloadable and bool(_NO_CRATE.search(done.stderr))
        self.is_lock_stale = False
        self._read_diagnostics()
        if self.is_unloadable:
            self._read_refusal()
        elif "failed to run custom build command" in done.stderr:
            self._read_failed_script()
        elif done.returncode and not (self.lack or self.obstacle or self.notes):
            self.obstacle = f"`{build.name}` says: {self._brief(self._error())}"

    @functools.cached_property
    def units(self) -> list[Unit]:
        scripts = {each["package_id"]: each["cfgs"] for each in self._messages.get("build-script-executed", ())}
        found = []
        for artifact in self._messages.get("compiler-artifact", ()):
            if Path(artifact["manifest_path"]).is_relative_to(self._mirror.root):
                settings = {f'feature="{name}"' for name in artifact["features"]}
                settings.update(scripts.get(artifact["package_id"], ()))
                if artifact["profile"]["test"]:
                    settings.add("test")
                if "proc-macro" in artifact["target"]["kind"]:
                    settings.add("proc_macro")
                sources = frozenset(self._sources_of(Path(artifact["filenames"][0])))
                found.append(Unit(frozenset(settings), "".join(self.build.system[1:]), sources))
        return found

    def _sources_of(self, output: Path) -> list[str]:
        """The compiler lists the files that it read beside its output, in make's syntax."""
        is_script = output.name.startswith("build-script-")
        lists = output.parent.glob("*.d") if is_script else [output.with_name(output.stem.removeprefix("lib") + ".d")]
        lines = (line for each in lists if each.is_file() for line in each.read_text(errors="replace").splitlines())
        return [self._path_of(line[:-1].replace("\\ ", " ")) for line in lines if line.endswith(".rs:")]

    def _path_of(self, file: str) -> str:
        return os.path.normpath(os.path.join(self._mirror.root, self._root, file)).removeprefix(f"{self._mirror.root}/")

    def _read_diagnostics(self) -> None:
        reported = self._messages.get("compiler-message", [])
        # The compiler says only once for each crate why a lint is on.
        groups = {(_code_of(m["message"]), g.replace("-", "_")) for m in reported for g in _groups(m["message"])}
        denied = {code for code, group in groups if self.build.denies(group)}
        nightly = {
            m["target"]["src_path"] for m in reported if _code_of(m["message"]) == _NEEDS_NIGHTLY and _is_bench(m)
        }
        self.notes += [f"{self._path_of(file)} needs a nightly Rust, and was not checked." for file in sorted(nightly)]
        for item in (each for each in reported if each["target"]["src_path"] not in nightly):
            message, code = item["message"], _code_of(item["message"])
            is_error = message["level"].startswith("error")
            is_local = Path(item["manifest_path"]).is_relative_to(self._mirror.root)
            if is_error and not message["message"].startswith("aborting due to"):
                self._note_obstacle(item, is_local)
            if not is_local or not (is_error or (message["level"] == "warning" and code)):
                continue
            is_denied = is_error or code in denied or self.build.denies(code, "warnings")
            if problem := self._problem(item, is_denied and self.build.is_own):
                self.problems.append(problem)

    def _note_obstacle(self, item: Json, is_local: bool) -> None:
        said, name = item["message"]["message"], item["target"]["name"]
        if said.startswith(NOT_DOWNLOADED):
            self.lack = f"The crate {said.removeprefix(NOT_DOWNLOADED)} is not downloaded. {self._fetch}"
        elif said.startswith(NOT_SENT):
            limits = "BACKSTAY_MAX_PACKAGE_FILE_BYTES, BACKSTAY_MAX_BINARY_BYTES or BACKSTAY_MAX_DEPENDENCY_BYTES"
            cure = f"If it is too large, raise {limits}."
            self.lack = f"The crate {said.removeprefix(NOT_SENT)} could not be sent or unpacked. {cure}"
        elif said.startswith(DAMAGED):
            cure = f"Delete it from ~/.cargo/registry/cache. {self._fetch}"
            self.lack = f"The archive of the crate {said.removeprefix(DAMAGED)} is damaged. {cure}"
        elif said.startswith("linker `"):
            self.lack = f"Build scripts and macros need a C compiler ({said}). Install one where the stack runs."
        elif not is_local:
            self.lack = self.lack or f"The dependency {name} does not compile on the stack: {self._brief(said)}"
        else:
            self.obstacle = self.obstacle or f"`{self.build.name}` stops at {name}: {self._brief(said)}"

    def _problem(self, item: Json, is_denied: bool) -> Problem | None:
        message, code = item["message"], _code_of(item["message"])
        spans = sorted(message["spans"], key=lambda span: not span["is_primary"])
        if not spans and not code:
            return None
        text = ": ".join(filter(None, [message["message"], spans[0]["label"] if spans else ""]))
        start = {"file_name": item["target"]["src_path"], "line_start": 1, "column_start": 1}
        span = next(filter(None, map(self._in_tree, spans)), start)
        path, is_syntax = self._path_of(span["file_name"]), not code and bool(_SYNTAX.search(message["message"]))
        severity, code = ("error", code or "compile") if is_denied else ("warning", ADVICE + (code or "compile"))
        source = self.build.name
        return Problem(
            path, span["line_start"], span["column_start"], severity, self._brief(text), code, source, is_syntax
        )

    def _in_tree(self, span: Json) -> Json | None:
        """The outermost place that is in the repository: a macro's use, rather than its definition."""
        outer = self._in_tree(span["expansion"]["span"]) if span.get("expansion") else None
        return outer or (span if self._path_of(span["file_name"]) in self._mirror.files else None)

    @property
    def _fetch(self) -> str:
        return f"Run `cargo fetch` in {self._root or 'the project'}."

    def _error(self) -> str:
        found = re.search(r"(?ms)^error: (.*)", self._said)
        return found[1] if found else self._said or "it was stopped"

    def _read_refusal(self) -> None:
        said = self._error()
        unread = [self._path_of(file) for file in re.findall(r"failed to read `([^`]+)`", said)]
        if newer := _NEWER_RUST.search(said):
            self.lack = f"The stack's Rust is too old ({newer[0]}). Where the stack runs: `rustup update`."
        elif self.lacks_crates:
            self.lack = f"A crate is not downloaded ({self._brief(said.splitlines()[0])}). {self._fetch}"
        elif any(map(os.path.isabs, unread)):
            cure = "Only a crate in the repository, or in a folder beside it, can be sent."
            self.lack = (
                f"A crate is taken from a path that the stack lacks: {self._brief(said.splitlines()[0])}. {cure}"
            )
        else:
            self.obstacle = f"cargo cannot load the workspace: {self._brief(said)}"
            self.problems.append(self._in_manifest(said))

    def _in_manifest(self, said: str) -> Problem:
        for file, line, column in re.findall(r"--> (.*Cargo\.\w+):(\d+):(\d+)", said):
            if (path := self._path_of(str(Path("/", file)))) in self._mirror.files:
                return Problem(
                    path, int(line), int(column), "error", self._brief(said.splitlines()[0]), "manifest", "cargo"
                )
        named = [self._path_of(file) for file in re.findall(r"`(/[^`]*Cargo\.\w+)`", said)]
        path = next((each for each in reversed(named) if each in self._mirror.files), joined(self._root, MANIFEST))
        return Problem(path, 1, 1, "error", self._brief(said), "manifest", "cargo")

    def _read_failed_script(self) -> None:
        said = self._said[self._said.index("failed to run custom build command") :]
        package = re.search(r"`(\S+) v\S+(?: \((.*)\))?`", said)
        printed = re.split(
            r"(?m)^\s*(?:note: run with|error: |warning: build failed)", said.rpartition("--- stderr")[2]
        )[0]
        # The thread's number differs in each run.
        why = self._brief(re.sub(r"thread '.*?' (\(\d+\) )?", "", printed))
        name, manifest = (package[1], self._path_of(f"{package[2] or '/'}/{MANIFEST}")) if package else ("a crate", "")
        if manifest in self._mirror.files and not _NO_TOOL.search(said):
            self.obstacle = f"The build script of {name} fails: {why}"
            script = manifest.removesuffix(MANIFEST) + "build.rs"
            path = script if script in self._mirror.files else manifest
            self.problems.append(Problem(path, 1, 1, "error", self.obstacle, "build-script", "cargo"))
        else:
            cure = "If it needs a program or a library, install that where the stack runs."
            self.lack = self.lack or f"The build script of {name} fails on the stack: {why} {cure}"

    def _brief(self, said: str) -> str:
        """On one line, and the same in every mirror."""
        plain = said.replace(f"{self._mirror.root}/", "").replace(str(self._mirror.root), ".")
        plain = plain.replace(f"{self._mirror.folder}/", "../").replace("Caused by:", ":")
        return " ".join(plain.split())[:_LONGEST_MESSAGE]


def _code_of(message: Json) -> str:
    return str((message["code"] or {}).get("code", ""))


def _groups(message: Json) -> list[str]:
    return [group for child in message["children"] for group in _ASKED_FOR.findall(child["message"])]


def _is_bench(item: Json) -> bool:
    return "bench" in item["target"]["kind"]
