"""The one door into the store: every text is bounded and redacted here, whoever wrote it."""

import functools
import re
from dataclasses import replace

from backstay.common.errors import BackstayError, Code
from backstay.common.memories import without_recalled
from backstay.common.redaction import redact

from .entry import DIGESTS, IN_ONE_PROJECT, PROJECT, SHARED, TURN, USER, Entry, expiry, utc

LABEL_CHARS = 1000
MOST_LABELS = 200


def bounded(what: str, text: str, most: int) -> str:
    if len(text) > most:
        advice = "Shorten it" if most == LABEL_CHARS else "Split it, or raise BACKSTAY_MEMORY_MAX_CHARS on the stack"
        raise BackstayError(Code.TOO_LARGE, f"{what} has {len(text):,} characters; the limit is {most:,}. {advice}.")
    return text


# A batch repeats its labels for every message.
@functools.lru_cache(maxsize=256)
def label(what: str, text: str) -> str:
    return redact(bounded(what, text, LABEL_CHARS)).replace("\0", "").strip() if text else ""


def project_key(key: str) -> str:
    return label("The project", key)


def admit(entry: Entry, max_chars: int) -> Entry:
    """Return the entry as it may be stored. A turn that had no text of its own comes back with none."""
    content = bounded("A message or entry", entry.content, max_chars).replace("\0", "")
    content = redact(without_recalled(content) if entry.kind == TURN else content.strip())
    kind = entry.kind.strip().lower()
    if not content and kind != TURN:
        raise BackstayError(Code.INVALID_ARGUMENT, "There is no text to remember; `content` is empty.")
    if not re.fullmatch(r"[\w -]{1,30}", kind) or "[" in label("`kind`", entry.kind):
        raise BackstayError(Code.INVALID_ARGUMENT, "`kind` must be one short word, such as rule, fact or memory.")
    if entry.scope not in ((USER, PROJECT) if kind in (TURN, *DIGESTS) else (USER, PROJECT, *SHARED)):
        message = f"The scope of a {kind} cannot be {entry.scope[:40]!r}; use user or project."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    if entry.scope in IN_ONE_PROJECT and not entry.project:
        message = f"The scope `{entry.scope}` needs a project; give its folder as `cwd`."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    if max(len(entry.tags), len(entry.hashes), len(entry.replaces), len(entry.cues)) > MOST_LABELS:
        raise BackstayError(Code.TOO_LARGE, f"An entry takes {MOST_LABELS} tags or files at most. Name fewer.")
    return replace(
        entry,
        content=content,
        kind=kind,
        time=utc(entry.time) if entry.time else "",
        expires=expiry(entry.expires),
        cues=[label("A cue", cue) for cue in entry.cues],
        project=project_key(entry.project),
        source=label("`source`", entry.source),
        session_id=label("`session_id`", entry.session_id),
        role=label("`role`", entry.role).lower(),
        name=label("`name`", entry.name),
        topic=label("`topic`", entry.topic),
        tags=[tag for given in dict.fromkeys(entry.tags) if (tag := label("A tag", given))],
        hashes={label("A path", path): label("A hash", digest) for path, digest in entry.hashes.items()},
    )
