"""Model sets: which provider and model each member of staff runs on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.redaction import redact
from backstay.features.agency.profiles import hermes_root

from ....files import yaml_format
from ....hosts.hermes_config import section
from .profiles import lookup
from .roster import DEPARTMENTS, TIERS, role_named, short_name

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra")
_PACKAGED = Path(__file__).with_name("sets")
_LARGEST_BYTES = 100_000
# From the most specific to the least.
_ASSIGNMENTS = ("profiles", "departments", "tiers")
_KEYS = {"version", "name", "description", "defaults", "families", *_ASSIGNMENTS}
# Hermes Agency's sets have these too. They are shown, and change nothing.
_NOTES = {"escalation", "budget", "metadata", "task_routing"}
_SECRET_KEY = re.compile(r"api[_-]?key|token|secret|password|credential", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    family: str
    provider: str
    model: str
    reasoning_effort: str
    # The line of the set that decided it.
    because: str


@dataclass(frozen=True)
class ModelSet:
    name: str
    path: Path
    content: Json

    @property
    def origin(self) -> str:
        return "packaged" if self.path.parent == _PACKAGED else "yours"

    def choose(self, profile: str, department: str) -> Choice:
        role = role_named(profile)
        member = {"profiles": role.name if role else short_name(profile), "departments": department}
        member["tiers"] = role.tier if role else ""
        matches = (
            (family, f"{table}.{key}")
            for table in _ASSIGNMENTS
            for key, family in section(self.content, table).items()
            if _canonical(table, key) == member[table]
        )
        family, because = next(matches, (self.content["defaults"]["family"], "defaults.family"))
        entry = self.content["families"][family]
        return Choice(family, entry["provider"], entry["model"], entry.get("reasoning_effort") or "", because)

    def warnings(self) -> list[str]:
        found = [f"`{key}` is not a key of a model set" for key in self.content if key not in _KEYS | _NOTES]
        if self.content.get("name", self.name) != self.name:
            found.append(f"`name` differs from the file's name, {self.name}, which is the one used")
        strangers = [key for key in section(self.content, "profiles") if not (role_named(key) or lookup(key))]
        return found + [f"`profiles.{key}` is neither packaged nor installed" for key in strangers]


def _canonical(table: str, key: str) -> str:
    role = role_named(key) if table == "profiles" else None
    return role.name if role else short_name(key)


def user_folder() -> Path:
    return hermes_root() / "agency/model_sets"


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.is_file()


def paths() -> dict[str, Path]:
    """A user's set replaces the packaged one of its name."""
    files = [path for folder in (_PACKAGED, user_folder()) for path in sorted(folder.glob("*"))]
    return dict(sorted({path.stem: path for path in files if _is_yaml(path)}.items()))


def load(name: str) -> ModelSet:
    """By name, or from the path of a YAML file."""
    path = paths().get(name) or Path(name).expanduser()
    if not _is_yaml(path):
        advice = f"Choose one of {', '.join(paths())}, or put your own in {user_folder()}."
        raise BackstayError(Code.NOT_FOUND, f"There is no model set named {name[:80]!r}. {advice}")
    if path.stat().st_size > _LARGEST_BYTES:
        raise BackstayError(Code.TOO_LARGE, f"{path} is over {_LARGEST_BYTES:,} bytes; a model set needs far fewer.")
    text = read(path)
    try:
        content = yaml_format.parse(text)
    except ValueError as error:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{path} is not a model set; correct it: {error}.") from None
    lines = (f"line {number}" for number, line in enumerate(text.split("\n"), 1) if redact(line) != line)
    if place := next(_secret_keys(content, "", set()), None) or next(lines, None):
        advice = "Model sets get shared: remove it, and keep keys in Hermes's .env."
        raise BackstayError(Code.INVALID_ARGUMENT, f"{path} holds a secret at {place}. {advice}")
    if problems := list(_problems(content)):
        raise BackstayError(Code.INVALID_ARGUMENT, f"{path} is not valid; correct it: {'; '.join(problems[:10])}.")
    return ModelSet(path.stem, path, content)


def _secret_keys(node: object, place: str, seen: set[int]) -> Iterator[str]:
    # YAML's aliases can repeat a node without end.
    if not isinstance(node, dict | list) or id(node) in seen:
        return
    seen.add(id(node))
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        is_name, is_count = place in ("profiles.", "families."), "tokens" in str(key) and isinstance(value, int | float)
        if _SECRET_KEY.search(str(key)) and not (is_name or is_count):
            yield f"`{place}{key}`"
        yield from _secret_keys(value, f"{place}{key}.", seen)


def _problems(content: Json) -> Iterator[str]:
    if content.get("version") not in (1, "1"):
        yield "`version` must be 1"
    families = section(content, "families")
    if not families:
        yield "`families` must give at least one name a `provider` and a `model`"
    for name in families:
        entry = section(families, name)
        for key in ("provider", "model"):
            if not (isinstance(entry.get(key), str) and re.fullmatch(r"\S+", entry[key])):
                yield f"`families.{name}.{key}` must be one word"
        if entry.get("reasoning_effort") not in (None, *EFFORTS):
            yield f"`families.{name}.reasoning_effort` must be one of {', '.join(EFFORTS)}"
    uses = {"defaults.family": section(content, "defaults").get("family")}
    if escalation := section(content, "escalation").get("default_family"):
        uses["escalation.default_family"] = escalation
    for table, allowed in zip(_ASSIGNMENTS, ((), DEPARTMENTS, TIERS), strict=True):
        if not isinstance(content.get(table) or {}, dict):
            yield f"`{table}` must map names to families"
        for key, family in section(content, table).items():
            uses[f"{table}.{key}"] = family
            if not isinstance(key, str) or (allowed and key.lower() not in allowed):
                yield f"`{table}.{key}` must be {'one of ' + ', '.join(allowed) if allowed else 'a name'}"
    for place, family in uses.items():
        if families and not (isinstance(family, str) and family in families):
            yield f"`{place}` must be one of the families ({', '.join(map(str, families))})"
