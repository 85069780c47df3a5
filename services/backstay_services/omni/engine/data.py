"""Tells data, which passes byte for byte, from the noise of work."""

import csv
import json
import re
from collections.abc import Iterator, Sequence

from .commands import Intent
from .kinds import ROUTINE, Kind
from .lines import Lines

_SAMPLE_LINES = 120
_LOG = re.compile(
    r".{0,40}?(?:0:0:0(?:[.,]0)?(?:Z|[+-]0(?::0)?)?[\]\s]|\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)[\]:\s]|\blevel=)"
)
_LOG_RECORD = re.compile(r'"(?:level|levelname|severity|lvl)":')
_JSON = re.compile(r'\s*(?:\{.*\},?|\[(?![a-zA-Z]+ ).*\],?|"[^"]*": .*|[\[\]{}],?|".*",?)$')
_YAML = re.compile(r"""\s*(?:#(?!0)|---$|- |["']?[\w./-]+["']?:(?: |$))""")
_HIT = re.compile(r"[^\s:]*[A-Za-z][^\s:]*[:-]0[:-](?!(?:0:?)? (?:fatal|error|warning|note|[A-Z]+0))|0[:-](?!0)|--$")
_CODE = re.compile(
    r"\s*(?:(?:def|class|import|from|return|if|for|func|fn|let|const|var|pub|public|private|package|use|msgid|msgstr)(?![\w-])|//|/?\*|#(?!0)|@"
    r"|</?\w|[\w.\[\]]+ [-+:]?= )|.*[{}(\[;,]$"
)
_HUNK = re.compile(r"@@+ -0")
_CELL_GAP = re.compile(r"(?<=\S)(?: {2,}|\t| \| )")
_HEADERS = (Kind.PLAIN, Kind.ROW, Kind.SUMMARY, Kind.ERROR)
_SIGNS_OF_WORK = frozenset({*ROUTINE, Kind.FAILURE, Kind.FRAME, Kind.EXCERPT, Kind.LABEL})
_LEAST_LOG_LINES = 10
_LEAST_ROWS = 3
_LAST_LINES = 10


def is_document(output: str) -> bool:
    """Binary or JSON, which is known without looking at lines."""
    if "\0" in output:
        return True
    try:
        return isinstance(json.loads(output.removeprefix("\ufeff")), dict | list)
    except (ValueError, RecursionError):
        return False


def is_data(lines: Lines, kinds: Sequence[Kind], intent: Intent, *, failed: bool) -> bool:
    filled = [index for index, shape in enumerate(lines.shapes) if shape]
    if not filled:
        return True
    # An odd step, so that the sample does not fall in with lines that alternate.
    picked = filled[:: len(filled) // _SAMPLE_LINES | 1]
    sample = [lines.shapes[index] for index in picked]

    def share(pattern: re.Pattern[str]) -> float:
        return sum(bool(pattern.match(shape)) for shape in sample) / len(sample)

    if share(_JSON) >= 0.9:
        return not (intent is Intent.LOG and any(map(_LOG_RECORD.search, sample)))
    if sum(kinds[index] in ROUTINE for index in picked) >= 0.3 * len(picked):
        return False
    if _is_delimited(sample, "," if intent is Intent.LOG else ",;\t|") or len(
        list(patch_lines(lines.shapes))
    ) >= 0.5 * len(filled):
        return True
    if intent is Intent.LOG or share(_LOG) >= 0.4:
        return False
    # A search that finds something succeeds, so the places that a failing command lists are findings.
    if intent is Intent.FILE or (share(_HIT) >= 0.9 and not failed):
        return True
    is_nested = any(shape.startswith((" ", "- ")) for shape in sample)
    is_report = failed or Kind.FRAME in kinds or Kind.UNDERLINE in kinds
    return not is_report and ((share(_YAML) >= 0.8 and is_nested) or share(_CODE) >= 0.5)


def shows_failure(kinds: Sequence[Kind], *, is_sure: bool) -> bool:
    """A failing test is named, or it ends with an error. If the exit code was surely 0, it takes both."""
    ending = [kind for kind in kinds[-_LAST_LINES:] if kind is not Kind.FILLER]
    signs = Kind.FAILURE in kinds, Kind.ERROR in ending[-3:] or Kind.FAILURE in ending[-3:]
    return all(signs) if is_sure else any(signs)


def shows_work(lines: Lines, kinds: Sequence[Kind]) -> bool:
    """Whether anything tells this text from a document."""
    log_lines = sum(bool(_LOG.match(shape)) for shape in lines.shapes[:_SAMPLE_LINES])
    return log_lines >= _LEAST_LOG_LINES or not _SIGNS_OF_WORK.isdisjoint(kinds)


def _is_delimited(sample: list[str], delimiters: str) -> bool:
    for delimiter in delimiters:
        # Prose and logs put a space after their commas, and a table of tabs or bars has a header.
        if sum(delimiter in shape and f"{delimiter} " not in shape for shape in sample) < 0.5 * len(sample):
            continue
        widths = [len(next(csv.reader([shape], delimiter=delimiter))) for shape in sample]
        usual = max(set(widths), key=widths.count)
        is_log = _LOG.match(sample[0]) and (delimiter != "," or usual == 2 or "0:0:0,0 " in sample[0])
        if usual > 1 and widths.count(usual) >= 0.8 * len(widths) and not is_log:
            return True
    return False


def patch_lines(shapes: Sequence[str]) -> Iterator[int]:
    """The lines of unified diffs. A patch that lacks any of them no longer applies."""
    if not any(map(_HUNK.match, set(shapes))):
        return
    inside = False
    for index, shape in enumerate(shapes):
        if shape.startswith("diff -") or _HUNK.match(shape):
            inside = True
        elif shape.startswith("--- ") and not inside:
            inside = index + 1 < len(shapes) and shapes[index + 1].startswith("+++ ")
        elif inside and shape:
            inside = shape.startswith(
                (" ", "+", "-", "\\", "index ", "new ", "old ", "deleted ", "similarity", "rename")
            )
        if inside:
            yield index


def table_lines(shapes: Sequence[str], kinds: Sequence[Kind]) -> Iterator[int]:
    """The rows under a header of aligned columns."""
    index = 0
    while index < len(shapes):
        header, end = shapes[index], index + 1
        if "0" not in header and kinds[index] in _HEADERS and (gaps := len(_CELL_GAP.findall(header))):
            while end < len(shapes) and kinds[end] not in ROUTINE and _is_row(shapes[end], gaps):
                end += 1
            # A log pads its levels too, and rows that begin as their header does are messages with a prefix.
            is_log = _LOG.match(header) or any(row.split()[0] == header.split()[0] for row in shapes[index + 1 : end])
            if end - index > _LEAST_ROWS and not is_log:
                yield from range(index, end)
        index = end


def _is_row(shape: str, gaps: int) -> bool:
    return bool(shape) and (not shape.strip("-=+| ") or gaps <= 2 * len(_CELL_GAP.findall(shape)))
