"""Tells what a line is, by the patterns of formats.toml."""

import functools
import itertools
import re
import tomllib
from collections.abc import Sequence
from enum import StrEnum, auto
from pathlib import Path

from .lines import Lines, shape_of


class Kind(StrEnum):
    # Kept.
    FAILURE = auto()  # It names a failing test.
    ROW = auto()
    # Kept, unless the same is said over and over.
    ERROR = auto()
    WARNING = auto()
    SUMMARY = auto()
    LABEL = auto()
    PLAIN = auto()
    # Kept or cut by what stands around them.
    TITLE = auto()
    FRAME = auto()
    # Cut, but for a few examples.
    PASSED = auto()
    PROGRESS = auto()
    EXCERPT = auto()
    UNDERLINE = auto()
    FILLER = auto()


ROUTINE = (Kind.PASSED, Kind.PROGRESS)

FORMATS = tomllib.loads(Path(__file__).with_name("formats.toml").read_text("utf-8"))


def _one_of(kinds: dict[str, list[str]]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in kinds.items()))


def _word_of(words: list[str]) -> re.Pattern[str]:
    # Starting with a character, not a look-behind, lets the search skip from one separator to the next.
    return re.compile(rf"""[ \t\[(<:"'*|=](?:{"|".join(words)})(?![\w/]|[-.]\w)""")


_PREFIX = re.compile("|".join(FORMATS["prefixes"]))
_CERTAIN, _LIKELY = _one_of(FORMATS["certain"]), _one_of(FORMATS["likely"])
_ERROR, _WARNING = _word_of(FORMATS["words"]["error"]), _word_of(FORMATS["words"]["warning"])
DEBUGGING = re.compile(
    r"(?:[0:.,TZ -]+ )?(?:\[[0:.,TZ +-]+\] )*(?:[\w.]+ )?\[?(?:DEBUG|TRACE|LOG|debug0?|trace|verbose)[\]: ]"
)
_EXCEPTION = re.compile(r"(?:Error|Exception|Warning)(?::| \[|$)")
_NONE_FAILED = re.compile(r"(?i)(?<![\w.:])0 (?:errors?|fail\w*)|(?:errors?|fail\w*)[:=] ?0(?![\w.])")
# Lines that differ only by a hash or a UUID need classifying only once.
_HEX_ID = re.compile(r"(?<=[ =/\"\[])(?=[a-f-]{0,9}0)(?![0-]{7})[a-f0-]{8,}+(?![\w.])")
LIBRARY = re.compile("|".join(FORMATS["words"]["library"]))
# `src/a.c:3:1`, `a.ts(3,1)`, `A.java:[3,1]`, or `3:1` under a file's name.
PLACE = re.compile(r"(?:\[\w+\] |--> |\w: )?(?P<file>[^\s:]+\.[A-Za-z]\w*)(?::0|\(0,0\)|:\[0,0\])(?::0)?(?!\S*/)|0:0 ")
# What a program puts before its own words: times, counters, bullets, a level, `[tag]` or `name:`.
LEAD = (
    r"\s*+(?:(?:INFO|DEBUG):[\w.]++:)?"
    r"(?:(?:[^\sA-Za-z]++|0-0-0T\S++|\[[^\]]*+\]:?|(?i:info|debug|trace|notice):?|\S++(?<=:)|\w++ >) ++){0,6}"
)
# `rustc` and `ruff` give the place on the line after the message.
ARROW = "--> "


def kind_of(shape: str) -> Kind:
    if prefix := _PREFIX.match(shape):
        shape = shape[prefix.end() :]
    line = shape.lstrip()
    if match := _CERTAIN.match(line):
        return Kind(str(match.lastgroup))
    # A program that really fails says so at a higher level.
    if DEBUGGING.match(line):
        return Kind.PLAIN
    lowered = f" {line.lower()}"
    error, warning = _ERROR.search(lowered), _WARNING.search(lowered)
    # The first word is the level: `warning: could not ...` is a warning.
    if warning and (not error or warning.start() < error.start()):
        return Kind.WARNING
    if error or shape.startswith(("E  ", ">   ")) or PLACE.match(line) or _EXCEPTION.search(line):
        return Kind.ERROR
    match = _LIKELY.match(line)
    return Kind(str(match.lastgroup)) if match else Kind.PLAIN


def kinds_of(lines: Lines) -> list[Kind]:
    kind_once = functools.cache(kind_of)
    known = {shape: kind_once(_HEX_ID.sub("id", shape)) for shape in set(lines.shapes)}
    kinds = [known[shape] for shape in lines.shapes]
    # `0 failed` has the shape of `3 failed`, so only the text tells that there is no trouble.
    counting = {shape for shape, kind in known.items() if kind is Kind.ERROR and _NONE_FAILED.search(shape)}
    for index in itertools.compress(itertools.count(), map(counting.__contains__, lines.shapes)):
        if kind_once(shape_of(_NONE_FAILED.sub("", lines.texts[index] or ""))) is not Kind.ERROR:
            kinds[index] = Kind.SUMMARY
    return kinds


def positions(kinds: Sequence[Kind], *wanted: Kind) -> list[int]:
    return list(itertools.compress(itertools.count(), map(frozenset(wanted).__contains__, kinds)))
