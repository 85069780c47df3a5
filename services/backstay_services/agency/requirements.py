"""A spec's requirements: what makes them good, and how a change rewrites them."""

import dataclasses
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from backstay.common.errors import BackstayError, Code
from backstay.common.words import comparable

# Lists of texts under `added`, `modified` and `removed`.
Delta = Mapping[str, Sequence[str]]
_SHORTEST_OVERVIEW = 20
_NORMATIVE = re.compile(r"\b(SHALL|MUST)\b")
_BY_ID = re.compile(r"(R\d+)\s*:\s*(\S.*)", re.DOTALL | re.IGNORECASE)
_ARROW = re.compile(r" (?:->|=>|→) ")


@dataclass(frozen=True)
class Spec:
    project: str
    slug: str
    name: str
    overview: str = ""
    # By id. An id is never used again, so that what cites one stays true.
    requirements: dict[str, str] = field(default_factory=dict)
    scenarios: list[str] = field(default_factory=list)
    epic: int = 0
    last_id: int = 0


def faults(spec: Spec) -> tuple[list[str], list[str]]:
    """Errors and warnings."""
    errors = [] if spec.requirements else ["It has no requirements. Add some, as `The cart SHALL keep its items`."]
    repeats = Counter(map(comparable, spec.requirements.values()))
    errors += [f"A requirement is there {n} times: {text[:80]!r}." for text, n in repeats.items() if n > 1]
    warnings = [
        f"{key} has no SHALL or MUST." for key, text in spec.requirements.items() if not _NORMATIVE.search(text)
    ]
    if len(spec.overview.strip()) < _SHORTEST_OVERVIEW:
        warnings.append(f"The overview is under {_SHORTEST_OVERVIEW} characters. Say what is wanted, and why.")
    if spec.requirements and not spec.scenarios:
        warnings.append("It has no scenarios. Add one as WHEN ... THEN ... for each requirement.")
    return errors, warnings


def extended(spec: Spec, texts: Sequence[str]) -> Spec:
    filled = [text.strip() for text in texts if text.strip()]
    added = {f"R{number}": text for number, text in enumerate(filled, spec.last_id + 1)}
    return dataclasses.replace(spec, requirements=spec.requirements | added, last_id=spec.last_id + len(added))


def pinned(spec: Spec, delta: Delta) -> dict[str, list[str]]:
    """The same delta with each requirement named by its id, which no other change can take from it."""
    modified = [": ".join(_rewrite(spec, text.strip())) for text in delta["modified"]]
    added = [text.strip() for text in delta["added"] if text.strip()]
    return {"added": added, "modified": modified, "removed": [_id_of(spec, text) for text in delta["removed"]]}


def applied(spec: Spec, delta: Delta) -> Spec:
    requirements = spec.requirements | dict(_rewrite(spec, text) for text in delta["modified"])
    removed = {_id_of(spec, text) for text in delta["removed"]}
    kept = {key: text for key, text in requirements.items() if key not in removed}
    for text in delta["added"]:
        if comparable(text) in map(comparable, kept.values()):
            raise BackstayError(Code.CONFLICT, f"{spec.name} already requires {text[:80]!r}. Leave it out of `added`.")
    return extended(dataclasses.replace(spec, requirements=kept), delta["added"])


def _rewrite(spec: Spec, text: str) -> tuple[str, str]:
    """The id that a modification is of, and the new text."""
    if by_id := _BY_ID.fullmatch(text):
        return _id_of(spec, by_id[1]), by_id[2]
    if len(parts := _ARROW.split(text, 1)) == 2:
        return _id_of(spec, parts[0]), parts[1].strip()
    # As in `Expiry: a session SHALL ...`, where the label names the requirement.
    return _id_of(spec, text.partition(":")[0]), text


def _id_of(spec: Spec, reference: str) -> str:
    wanted = comparable(reference)
    matches = [
        key
        for key, text in spec.requirements.items()
        if wanted in map(comparable, (key, text, f"{key}: {text}", text.partition(":")[0]))
    ]
    if len(matches) == 1:
        return matches[0]
    known = "; ".join(f"{key}: {text[:60]}" for key, text in list(spec.requirements.items())[:20]) or "none"
    message = f"{reference[:80]!r} names no single requirement of {spec.name}. Name it by id, as `R1: new text`."
    raise BackstayError(Code.NOT_FOUND, f"{message} It has: {known}")
