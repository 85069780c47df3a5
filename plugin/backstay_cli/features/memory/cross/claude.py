"""Claude Code's memory of a project: a Markdown file per fact, and MEMORY.md as their index."""

import contextlib
import functools
import json
import os
import re
import struct
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from backstay.common import disk
from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code
from backstay.common.skills import yaml_text
from backstay.common.snapshots import content_hash

from ....files.locks import locked

INDEX = "MEMORY.md"
# Claude Code loads no more of the index than this.
INDEX_LINES = 200
_SLUG_CHARS = 200
_HEADER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"^\s*(?:[-*+] +)?\[.*?\]\((?:\./)?(.+?\.md)\)")


def _units(text: str) -> list[int]:
    """Claude Code counts in UTF-16 code units."""
    return [unit for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le", "surrogatepass"))]


def _dashed(text: str) -> str:
    return "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in _units(text))


def slug(root: Path) -> str:
    """The name of a project's folder under `projects`."""
    if len(dashed := _dashed(str(root))) <= _SLUG_CHARS:
        return dashed
    unsigned = functools.reduce(lambda total, unit: (total * 31 + unit) % 2**32, _units(str(root)), 0)
    number, digits = min(unsigned, 2**32 - unsigned), ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{dashed[:_SLUG_CHARS]}-{digits or 0}"


def namesakes(root: Path) -> list[Path]:
    """Other folders to which Claude Code gives the same memory, as it does to `a/b-c` and `a-b/c`."""
    wanted, found, open_folders = _dashed(str(root)) + "-", [], [Path(root.anchor)]
    while open_folders:
        with contextlib.suppress(OSError), os.scandir(open_folders.pop()) as children:
            for child in children:
                if wanted.startswith(_dashed(child.path) + "-") and child.is_dir(follow_symlinks=False):
                    open_folders.append(Path(child.path))
                    if slug(Path(child.path)) == slug(root):
                        found.append(Path(child.path))
    return [folder for folder in found if folder != root]


@dataclass(frozen=True)
class Fact:
    name: str
    description: str
    type: str
    body: str
    # The folder of the project that it is about, in the facts that we wrote.
    project: str = ""


def _fields(header: str) -> dict[str, str]:
    """The texts in a fact's front matter, those under `metadata` included."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        # The base loader leaves every value as text: `description: no` means the word.
        loaded = YAML(typ="base", pure=True).load(header)
    except (YAMLError, RecursionError):
        loaded = None
    if not isinstance(loaded, dict):
        # Models write headers that are no YAML; a colon in a description is enough. Each line then counts by itself.
        if len(lines := header.strip().split("\n")) > 1:
            return {name: value for line in lines for name, value in _fields(line.strip()).items()}
        loaded = dict([lines[0].partition(":")[::2]])
    if isinstance(metadata := loaded.get("metadata"), dict):
        loaded |= metadata
    return {name: _joined(value) for name, value in loaded.items() if isinstance(value, str)}


def _joined(value: str) -> str:
    """On one line, and with the halves of a surrogate pair, which JSON's escapes write apart, as one character."""
    return " ".join(value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass").strip().split("\n"))


def _linked(line: str) -> str:
    return unquote(link[1]) if (link := _LINK.match(line)) else ""


@dataclass(frozen=True)
class ClaudeFolder:
    path: Path
    # The project, unless the caller chose the folder.
    root: Path | None = None

    def file(self, name: str) -> Path:
        stem = name.strip().removesuffix(".md")
        if not re.fullmatch(r"[^./\\\0-\x1f][^/\\\0-\x1f]{0,119}", stem) or len(stem.encode()) > 240:
            raise BackstayError(
                Code.INVALID_ARGUMENT, f"{name[:80]!r} cannot name a fact; use one such as build-steps."
            )
        if f"{stem}.md".lower() == INDEX.lower():
            raise BackstayError(Code.INVALID_ARGUMENT, f"{INDEX} is the index of the facts; choose another name.")
        return self.path / f"{stem}.md"

    def facts(self) -> list[Fact]:
        files = [file for file in sorted(self.path.glob("[!.]*.md")) if file.name != INDEX and file.is_file()]
        return [fact for fact in map(self._parse, files) if self._is_ours(fact)]

    def fact(self, name: str) -> Fact:
        if self.file(name).is_file() and self._is_ours(fact := self._parse(self.file(name))):
            return fact
        raise BackstayError(Code.NOT_FOUND, f"{self.path} has no fact {name!r}; cross_memory_claude_list names them.")

    def index(self) -> list[str]:
        return disk.read(self.path / INDEX).rstrip("\n").split("\n") if (self.path / INDEX).exists() else []

    def indexed(self) -> set[str]:
        return {_linked(line).removesuffix(".md") for line in self.index()}

    def locked(self) -> AbstractContextManager[None]:
        """Claude Code takes no lock, so this only keeps our own writers apart."""
        return locked(home() / "memory/cross" / f"{content_hash(os.fsencode(self.path))[:24]}.lock")

    def save(self, fact: Fact) -> bool:
        """Tell whether that changed anything."""
        file = self.file(fact.name)
        if file.exists() and not self._is_ours(other := self._parse(file)):
            message = f"{file} is a fact of {other.project}, which shares this folder. Choose another name."
            raise BackstayError(Code.CONFLICT, message)
        summary = " ".join((fact.description or fact.body[:120]).split())[:200]
        header = [f"name: {yaml_text(file.stem)}", f"description: {yaml_text(summary)}", "metadata:"]
        header += ["  node_type: memory", f"  type: {fact.type}"]
        if self.root:
            header.append(f"  project: {json.dumps(str(self.root))}")
        text = "\n".join(["---", *header, "---", "", fact.body, ""])
        if changed := disk.read(file) != text:
            disk.write(file, text)
        target = re.sub(r"[ ()%]", lambda match: quote(match[0]), file.name)
        return self._set_line(file, f"- [{file.stem}]({target}) \u2014 {summary}") or changed

    def delete(self, name: str) -> None:
        file = self.file(self.fact(name).name)
        self._set_line(file, None)
        file.unlink()

    def _set_line(self, file: Path, line: str | None) -> bool:
        old = self.index()
        place = next((number for number, each in enumerate(old) if _linked(each) == file.name), len(old))
        new = [each for each in old if _linked(each) != file.name]
        if line:
            new.insert(place, line)
        if new != old:
            disk.write(self.path / INDEX, "".join(f"{each}\n" for each in new))
        return new != old

    def _is_ours(self, fact: Fact) -> bool:
        """A fact that names a project with another slug was moved here with its folder."""
        other = Path(fact.project)
        return not (self.root and fact.project and other != self.root and slug(other) == slug(self.root))

    @staticmethod
    def _parse(file: Path) -> Fact:
        text = disk.read(file)
        header = _HEADER.match(text)
        fields = _fields(header[1]) if header else {}
        body = text[header.end() if header else 0 :].strip()
        return Fact(file.stem, fields.get("description", ""), fields.get("type", ""), body, fields.get("project", ""))
