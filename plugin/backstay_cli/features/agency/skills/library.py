"""Finds and reads the skills in a source. A skill is a folder with a SKILL.md."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.skills import skill_name
from backstay.common.words import keywords, rarity, stem, words

from ....files import yaml_format
from .sources import Source, chosen

MAIN_FILE = "SKILL.md"
_LARGEST_BYTES, _MOST_FILES, _LARGEST_MAIN_BYTES = 10_000_000, 500, 100_000
_NOT_SKILLS = {".git", "node_modules", "__pycache__", ".venv", ".DS_Store"}
_HEADER = re.compile(r"\s*---[ \t]*\n(.*?)\n---", re.DOTALL)
_LONGEST_DESCRIPTION = 300
_NAME_WEIGHT = 2


@dataclass(frozen=True)
class Skill:
    source: str
    name: str
    folder: Path

    @property
    def identifier(self) -> str:
        return f"{self.source}/{self.name}"

    def text(self) -> str:
        if (self.folder / MAIN_FILE).stat().st_size > _LARGEST_MAIN_BYTES:
            message = (
                f"The {MAIN_FILE} of {self.identifier} is over {_LARGEST_MAIN_BYTES:,} bytes; choose another skill."
            )
            raise BackstayError(Code.TOO_LARGE, message)
        return read(self.folder / MAIN_FILE)

    def description(self) -> str:
        try:
            text, found = self.text(), ""
        except (BackstayError, OSError) as error:
            return f"It cannot be read: {error}"
        if header := _HEADER.match(text):
            # Many real headers are not YAML: a description with a colon in it is enough.
            plain = re.search(r"^description:(.*)", header[1], re.MULTILINE)
            found, text = plain[1].strip() if plain else "", text[header.end() :]
            if found[:1] in ("", ">", "|", '"', "'"):
                with contextlib.suppress(ValueError):
                    found = str(yaml_format.parse(header[1]).get("description") or "")
        found = found or next((line for line in text.splitlines() if line.strip() and line[0] != "#"), "")
        return "".join(filter(str.isprintable, " ".join(found.split())))[:_LONGEST_DESCRIPTION]


def _walk(root: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(set(subfolders) - _NOT_SKILLS)
        yield Path(folder), subfolders, sorted(set(files) - _NOT_SKILLS)


def _skill_folders(source: Source) -> Iterator[Path]:
    """People link skills into their own folders, but a link in a clone could lead to any file on the machine."""
    for folder, subfolders, _ in _walk(source.require_folder()):
        if _is_skill(folder):
            yield folder
            if folder != source.folder:
                subfolders.clear()
        links = [] if source.is_git else [folder / name for name in subfolders if (folder / name).is_symlink()]
        yield from filter(_is_skill, links)


def _is_skill(folder: Path) -> bool:
    return os.path.isfile(folder / MAIN_FILE) and not os.path.islink(folder / MAIN_FILE)


def skills_in(source: Source) -> list[Skill]:
    found: dict[str, Skill] = {}
    for folder in _skill_folders(source):
        name = skill_name(source.name if folder == source.folder else folder.name)
        name = skill_name(str(folder.relative_to(source.folder))) if name in found else name
        found.setdefault(name, Skill(source.name, name, folder))
    return list(found.values())


def find(source: str, name: str) -> Skill:
    skills = [skill for each in chosen(source) for skill in skills_in(each) if skill.name == skill_name(name)]
    if len(skills) > 1:
        options = " or ".join(skill.identifier for skill in skills)
        raise BackstayError(Code.INVALID_ARGUMENT, f"Several sources have that skill; name {options}.")
    if not skills:
        advice = "agency_skill_search finds skills, and agents_update fetches new ones."
        raise BackstayError(Code.NOT_FOUND, f"There is no skill {name[:80]!r} in {source or 'any source'}. {advice}")
    return skills[0]


def ranked(query: str, skills: Sequence[Skill]) -> list[Skill]:
    """Those that share a word with the query: rare words, and words of the name, first."""
    wanted = {stem(word) for word in keywords(query)}
    names = [wanted & set(map(stem, words(skill.name))) for skill in skills]
    texts = [wanted & set(map(stem, words(f"{skill.name} {skill.description()}"))) for skill in skills]
    rarities = {word: rarity(sum(word in text for text in texts), len(skills)) for word in wanted}
    scores = [
        sum(rarities[w] * (_NAME_WEIGHT if w in name else 1) for w in t) for name, t in zip(names, texts, strict=True)
    ]
    return [skill for score, skill in sorted(zip(scores, skills, strict=True), key=lambda pair: -pair[0]) if score]


def read_files(folder: Path) -> dict[str, bytes]:
    """A skill's whole content. Links are refused, not followed."""
    files, size = dict[str, bytes](), 0
    for parent, subfolders, names in _walk(folder):
        for path in (parent / name for name in (*subfolders, *names)):
            if path.is_symlink() or not (path.is_file() or path.is_dir()):
                message = f"{path} is a link or a device. A skill may hold only files; replace it with a copy."
                raise BackstayError(Code.FAILED_PRECONDITION, message)
            if path.is_file():
                if (size := size + path.stat().st_size) > _LARGEST_BYTES or len(files) == _MOST_FILES:
                    limits = f"{_MOST_FILES} files and {_LARGEST_BYTES:,} bytes"
                    raise BackstayError(
                        Code.TOO_LARGE, f"A skill may hold {limits}; {folder} is larger. Choose another."
                    )
                files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files
