"""Finds the lines in which a program says what it is doing. They need not repeat to be noise.

A step opens with a verb of routine work (`Reading ...`), echoes a command, or counts towards 100%. Steps with the same
opening are a family. Where nearly all of a family repeat a template, the few that do not are news, and stay.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .kinds import DEBUGGING, FORMATS, LEAD, Kind
from .lines import Lines, indentation
from .templates import MANY

_WORDS = FORMATS["narration"]
_STEP = re.compile(rf"(?i){LEAD}({'|'.join(_WORDS['verbs'])})(?::? |\.\.\.|$)")
_UNDER_WAY = re.compile(rf"(?i){LEAD}([a-z]+ing)(?= .*\.\.\.$)")
_DEBUGGING_STEP = re.compile(rf"(?i){LEAD}([a-z]+(?:ing|ed)|found):? ")
_FINISHED = re.compile(rf"(?i)(?:\.\.\.|:) *(?:{'|'.join(_WORDS['outcomes'])})\.?$")
_OUTCOME = re.compile(r"(?:\.\.\.|:) +(?!\S*/\S*$)\S|:$")
_NEWS = re.compile(rf"(?i)\b(?:{'|'.join(_WORDS['news'])})\b")
# A program with four flags or more.
_COMMAND = re.compile(r"\s*([\w./+-]+):?(?: +[^\s-]\S*+)*+(?: +--?[A-Za-z]\S*+(?: +[^\s-]\S*+)*+){4}")
_CHORE = re.compile(r"\s*(cat|cd|chmod|cp|echo|ln|mkdir|touch) +\S*[-/.$]")
_LEVEL = re.compile(r"\s*(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL)\b")
_PERCENT = re.compile(r"(\D{0,40}?) *(\d{1,3})%")
# Fewer steps than this are quickly read.
_LEAST = 8
_REGULAR_SHARE = 0.8
_SHARE_OF_WORK = 0.2


@dataclass(frozen=True)
class Narration:
    steps: set[int]
    # The first of each large family, which shows what a cut stands for.
    examples: list[int]
    # Whether steps are so much of the text that it is no document.
    shows_work: bool


def narration(lines: Lines, others: Sequence[int], groups: Sequence[list[int]]) -> Narration:
    """`groups` are the lines that repeat a template. The first of each stands for it, and may be a step too."""
    sizes = dict.fromkeys(others, 1) | {members[0]: len(members) for members in groups}
    openings = {index: _opening(lines.shapes[index]) for index in sizes} | _meters(lines, sorted(sizes))
    families: defaultdict[str, list[int]] = defaultdict(list)
    totals: Counter[str] = Counter()
    for index in sorted(sizes):
        if opening := openings[index]:
            families[opening].append(index)
            totals[opening] += sizes[index]
    if totals.total() < _LEAST:
        return Narration(set(), [], shows_work=False)
    steps = set()
    for opening, members in families.items():
        repeating = [index for index in members if sizes[index] > 1]
        is_regular = sum(map(sizes.__getitem__, repeating)) >= _REGULAR_SHARE * totals[opening]
        steps.update(repeating if is_regular else members)
    examples = [members[0] for opening, members in families.items() if totals[opening] >= _LEAST]
    return Narration(steps, examples, shows_work=totals.total() >= _SHARE_OF_WORK * len(lines.shapes))


def headings(shapes: Sequence[str], cuts: Sequence[range], steps: set[int]) -> Iterator[int]:
    """The steps that say what the line after their cut is about."""
    cuts = [cut for cut in cuts if cut.stop < len(shapes)]
    results = Counter(shapes[cut.stop] for cut in cuts)
    for cut in cuts:
        if inside := [index for index in cut if index in steps]:
            # Like results, such as each model's score, are told apart only by the steps that led to them.
            if results[shapes[cut.stop]] > 1:
                yield from (inside[0], inside[-1])
            elif inside[-1] == cut[-1] and indentation(shapes[cut.stop]) > indentation(shapes[cut[-1]]):
                yield inside[-1]


def debugging_details(shapes: Sequence[str], kinds: Sequence[Kind], quiet: Sequence[bool]) -> Iterator[int]:
    """What is indented under a record at the level DEBUG, if that record is noise or the details are a dump."""
    for head in range(len(shapes) - 1):
        depth, end = indentation(shapes[head]), head + 1
        if not (shapes[end].startswith(" ") and DEBUGGING.match(shapes[head].lstrip())):
            continue
        while end < len(shapes) and indentation(shapes[end]) > depth and not _LEVEL.match(shapes[end]):
            end += 1
        # A traceback is news at any level.
        if (quiet[head] or end - head > MANY) and Kind.FRAME not in kinds[head:end]:
            yield from range(head + 1, end)


def _opening(shape: str) -> str:
    """Empty for a line that is no step, or that has something to report."""
    if DEBUGGING.match(shape.lstrip()) and (step := _DEBUGGING_STEP.match(shape)):
        return step[1].lower()
    if step := _STEP.match(shape) or _UNDER_WAY.match(shape):
        has_outcome = _OUTCOME.search(shape, step.end()) and not _FINISHED.search(shape)
        return "" if has_outcome or _NEWS.search(shape) else step[1].lower()
    if _FINISHED.search(shape) and "..." in shape:
        return "..."
    command = _CHORE.match(shape) or _COMMAND.match(shape)
    return command[1] if command else ""


def _meters(lines: Lines, indexes: Sequence[int]) -> dict[int, str]:
    """Lines that begin alike, up to a percentage that hardly ever falls and ends at 100."""
    series: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for index in indexes:
        if "0%" in lines.shapes[index] and (found := _PERCENT.match(lines.texts[index] or "")):
            series[found[1]][index] = int(found[2])
    meters: dict[int, str] = {}
    for start, percents in series.items():
        values = list(percents.values())
        falls = sum(after < before for before, after in itertools.pairwise(values))
        if values[-1] == 100 and len(set(values)) >= _LEAST * (1 + falls):
            meters |= dict.fromkeys(percents, f"{start}%")
    return meters
