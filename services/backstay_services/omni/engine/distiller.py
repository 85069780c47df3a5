"""Distils one output: decides whether it is noise, selects lines, and marks each cut."""

import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from backstay.common.clipping import is_clipped, keep_ends
from backstay.common.distilled import SHORT_CHARS, header, is_distilled
from backstay.common.redaction import MARK

from .commands import Intent, intent_of
from .data import is_data, is_document, patch_lines, shows_failure, shows_work
from .kinds import Kind, kinds_of
from .lines import Lines, read_lines
from .selection import Selection

DEFAULT_BUDGET = 80_000
_HASH_CHARS = 16
# A smaller saving is not worth the doubt that a cut raises.
_LEAST_SAVING = 0.1
# Text with no sign of work in it may be a document, and those repeat themselves a little too.
_LEAST_SAVING_IN_DOUBT = 0.5
# When the selection is over the budget, lines go in this order; within a step, from the middle outwards.
_DISPENSABLE = (
    set(Kind) - {Kind.FAILURE, Kind.ERROR, Kind.WARNING, Kind.SUMMARY, Kind.TITLE, Kind.FRAME},
    {Kind.WARNING, Kind.FRAME, Kind.TITLE},
    {Kind.ERROR, Kind.SUMMARY},
    {Kind.FAILURE},
)
_LINES_AT_EACH_END = 10


@dataclass(frozen=True)
class Distilled:
    text: str
    # Empty when `text` is the output itself.
    hash: str = ""


def distil(output: str, command: str = "", exit_code: int | None = None, budget: int = DEFAULT_BUDGET) -> Distilled:
    """`budget` limits what is made of noise. Data passes whole, unless the client's limit has broken it already.

    Without an exit code, the text must show whether the command failed.
    """
    is_whole = not is_clipped(output)
    budget -= len(header("0" * _HASH_CHARS, is_whole=is_whole)) + 1
    text = _select(output, intent_of(command), exit_code, budget)
    if text is None and not is_whole:
        text = keep_ends(output, budget)
    if text is None:
        return Distilled(output)
    digest = hash_of(output)
    text = f"{header(digest, is_whole=is_whole)}\n{text}"
    most = (1 - _LEAST_SAVING) * len(output) if len(output) <= budget else len(output) - 1
    return Distilled(text, digest) if len(text) <= most else Distilled(output)


def hash_of(output: str) -> str:
    return hashlib.sha256(output.encode()).hexdigest()[:_HASH_CHARS]


def _select(output: str, intent: Intent, exit_code: int | None, budget: int) -> str | None:
    if len(output) < SHORT_CHARS or intent is Intent.DATA or is_distilled(output) or is_document(output):
        return None
    lines = read_lines(output)
    kinds = kinds_of(lines)
    # A pipeline's exit code is that of its last program, so 0 proves little.
    failed = bool(exit_code) or (intent is Intent.WORK and shows_failure(kinds, is_sure=exit_code is not None))
    if is_data(lines, kinds, intent, failed=failed):
        return None
    # The client then hands back its own text, so that no file or patch reaches the agent with marks in it.
    if MARK in output and (intent is Intent.MIXED or any(MARK in lines.shapes[i] for i in patch_lines(lines.shapes))):
        return None
    selection = Selection(lines, kinds, failed=failed or (exit_code is None and Kind.ERROR in kinds))
    selection.cut_routine() if intent is Intent.MIXED else selection.cut_noise()
    kept = selection.kept
    text, cuts = _render(lines, kept)
    saves_little = len(text) > (1 - _LEAST_SAVING_IN_DOUBT) * len(output)
    is_work = failed or intent is Intent.LOG or selection.narrates or shows_work(lines, kinds)
    if not cuts or (saves_little and not is_work):
        return None
    for dispensable in _DISPENSABLE:
        if len(text) > budget:
            _shed(lines, kept, [i for i, kind in enumerate(kinds) if kind in dispensable], len(text) - budget)
            text, _ = _render(lines, kept)
    if output.endswith("\n"):
        text += "\n"
    return keep_ends(text, budget)


def _marker(first: int, last: int) -> str:
    return f"[omni: cut line {first}]" if first == last else f"[omni: cut lines {first}-{last}]"


def _render(lines: Lines, kept: Sequence[bool]) -> tuple[str, int]:
    """Return the text and the number of cuts. Lines that are no longer than their marker stay."""
    parts: list[str] = []
    start = cuts = 0
    for is_kept, stretch in itertools.groupby(kept):
        end = start + len(list(stretch))
        texts = [text for text in lines.texts[start:end] if text is not None]
        marker = _marker(lines.numbers[start], lines.numbers[end - 1])
        if is_kept or (len(texts) == end - start and sum(map(len, texts)) + len(texts) <= len(marker) + 1):
            parts += texts
        else:
            parts.append(marker)
            cuts += 1
        start = end
    return "\n".join(parts), cuts


def _shed(lines: Lines, kept: list[bool], candidates: list[int], excess: int) -> None:
    inner = [
        index for index in candidates if kept[index] and _LINES_AT_EACH_END <= index < len(kept) - _LINES_AT_EACH_END
    ]
    marker_chars = len(_marker(len(kept) - 1, len(kept))) + 1
    for position in sorted(range(len(inner)), key=lambda position: abs(position - len(inner) // 2)):
        index = inner[position]
        # A new cut needs a marker of its own; one that joins two cuts saves one.
        new_markers = [kept[index - 1], kept[index + 1]].count(True) - 1
        excess -= len(lines.texts[index] or "") + 1 - new_markers * marker_chars
        kept[index] = False
        if excess <= -marker_chars:
            return
