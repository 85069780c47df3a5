"""Tells one failure from another by the lines that state its causes, less what varies: places, numbers and ids.

The cues are stored with fixes, so a change to how a line is reduced keeps the fixes for such lines from being found.
"""

import re
from typing import NamedTuple

from ...common.snapshots import content_hash

_END_CHARS = 50_000
_LONGEST_LINE = 400
_MOST_CUES = 12
_FRAME_LINES = 40
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_MARGIN = re.compile(r"^\s*(?:E\s+|npm (?:ERR!|error)\s|[\u00d7\u2716\u2718]\s|Caused by: |Uncaught )?\s*")
_STAMP = re.compile(r"^\[?\d[\d:./T, -]{7,}Z?\]?\s+")
# As in `src/a.c:3:7: `, `a.ts(3,7): `, `run.sh: line 3: `, `a.c:(.text+0x1): ` and `3:7  `.
_PLACE = re.compile(
    r"(?:(?:[A-Z]:)?[^:\t\"'`]*?[./]\w+(?::\d+){1,2}:?(?: -)?|[^:\t]+\.\w+(?:\(\d+,\d+\):|:\[\d+,\d+\]|:\(\S+\):)"
    r"|[^\s:]+: (?:line )?\d+:|\d+:\d+ )\s+"
)
_PROGRAM = re.compile(r"(?:\S*/\S+|bash|sh|zsh): ")
# A line that states a cause.
_STATES = re.compile(
    r"(?:Exception in thread \S+ )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|assert\b|[A-Z]{1,4}\d{3,4} "
    r"|(?i:(?:[\w.+-]+(?:\[\d+\])?: )?(?:(?:fatal )?error(?:\[\w+\]| TS\d+)?:|fatal:|panic:))|\[ERROR\] "
    r"|thread '.*panicked|.*: (?:command )?not found$|.*No rule to make target|No module named "
)
# One that names a test that failed.
_NAMES_TEST = re.compile(r"(?:FAILED|FAIL:|ERROR:?|--- FAIL:|not ok \d+ -|\u25cf) +(?:\S+::)?(.+?)(?: - .*)?$")
_COMPLAINS = re.compile(
    r"(?i)\b(?:error|fail(?:ed|ure)?|cannot|can't|could ?n[o']t|unable|not found|no such|denied|refused|undefined"
    r"|unknown|invalid|missing|unrecognized|illegal|conflict|timed out|does ?n[o']t|not a|no)\b"
)
# What follows any failure, or is none.
_BESIDE_THE_POINT = re.compile(
    r"(?i)(?:warning|note|help|hint|info|usage)\b|in [\w<>]+$|\w*Warning:|.*(?:aborting due to|could not compile"
    r"|complete log of|ld returned|build stopped|to rerun pass|\*\*\* \[|waiting for unfinished|RUST_BACKTRACE"
    r"|for more information|--help|Command failed|Traceback \(most)"
)
_ANY_FAILURE_WORDS = """
    a and at build code command compilation core denied directory dumped during error errors exit exited fail failed
    failure failures fatal fault file found id in killed no non of or passed permission process returned s segmentation
    status such test tests the with zero
"""
_ANY_FAILURE = frozenset(_ANY_FAILURE_WORDS.split())
# The same words come from any code that slips so, and only the function tells two of these apart.
_ANY_CODE = re.compile(
    r"assert|.*(?:Assertion|Index|ZeroDivision|Recursion|NullPointer|Arithmetic|Range|runtime error)"
    r"|(?:Type|Attribute|Value)Error: (?:[^'\"`]|'(?:NoneType|str|int|float|list|dict|tuple)')*$"
)
# Headings that leave the cause to a later line, and how that line is known.
_DETAILS = (("panicked at", r"\S.*"), ("cannot find symbol", r"symbol: .*"), ("mismatched types", r"expected .*"))
_DETAIL_LINES = 10
_FRAME_BEFORE = re.compile(r'\s*(?:File ".*", line \d+, in |\S+:\d+: in |(?:async )?def )([\w<>]+)')
_FRAME_AFTER = re.compile(r"\s*(?:at (?:async |new )?(?!node:)|main\.)([\w.$<>]+) ?\(")
_DIRECTORIES = re.compile(r"(?:[A-Za-z]:)?(?<![\w.~@-])(?:[\w.~@+-]*[/\\])+(?=[\w.])")
# Where it happened, inside a message: `a.rs:3:7`, `at a.pl line 3`, `imported from /src/a.mjs`.
_POSITION = re.compile(r"(?<!\S)(?:\S+\.\w+(?::\d+){1,2}|(?:at|in|from) [^\s'\"`]+\.\w{1,4}\b(?:,? line \d+)?)")
_TOKEN = re.compile(r"\w+")
_ERROR_CODE = re.compile(r"[A-Z]{1,5}\d{3,5}")
_ID = re.compile(
    r"[0-9a-f]{7,}|0x\w+|tmp\w{6,}|\w*\d[^\W\d]+\d\w*|\d+\w{0,3}|\w*_(?=[a-z]*[A-Z\d])[A-Za-z\d]{8,}(?<![A-Z]{4})"
)
_UUID = re.compile(r"(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b")


class Failure(NamedTuple):
    # One for each cause.
    cues: list[str]
    # The line of the first cause, as it was printed. It is whole, so that a secret in it can be found.
    error: str
    # The output itself says that something failed, whatever the exit code.
    is_stated: bool
    # It has a line that may mean so.
    complains: bool


def failure_in(output: str, program: str) -> Failure:
    if len(output) > 2 * _END_CHARS:
        output = f"{output[:_END_CHARS]}\n{output[-_END_CHARS:]}"
    printed = _COLOUR.sub("", output).splitlines()
    lines = [line[:_LONGEST_LINE].rstrip() for line in printed]
    stated, placed, tests, complaints, last = {}, {}, {}, {}, {}
    for number, line in enumerate(lines):
        text = _MARGIN.sub("", _STAMP.sub("", line))
        place = _PLACE.match(text) or _PROGRAM.match(text)
        message = text[place.end() :] if place else text
        if not message or _BESIDE_THE_POINT.match(message):
            continue
        # Tracebacks quote the source, indented.
        is_quoted = line[0] in " \t>" and not place
        if test := _NAMES_TEST.match(message) if "::" in message or not _STATES.match(message) else None:
            tests[number] = test[1]
        elif _STATES.match(message) and not (is_quoted and message.startswith("assert")):
            # pytest ends each report with the place and the bare name of the exception.
            if not (place and message.isidentifier()):
                stated[number] = _told_apart(message, lines, number)
        elif place and place.re is _PLACE:
            placed[number] = message
        elif _COMPLAINS.search(message) and not is_quoted:
            complaints[number] = message
        last = {number: message}
    # A summary such as "0 failed" is no complaint.
    doubts = [
        text
        for text in complaints.values()
        if not re.search(r"(?i)\b(?:0|no) (?:fail|error|issue)|no test files", text)
    ]
    flags = bool(stated or tests), bool(placed or doubts)
    for found in (stated, tests | placed, complaints):
        if causes := {number: words for number, text in found.items() if set(words := _reduced(text)) - _ANY_FAILURE}:
            cues = [_cue(words) for words in causes.values()]
            return Failure(list(dict.fromkeys(cues))[:_MOST_CUES], printed[min(causes)].strip(), *flags)
    # Any program may say this much, so it is the same failure only if it is the same program's.
    for number, message in (stated or complaints or last).items():
        if len(words := _reduced(message)) > 1 and not message.lower().startswith("exit"):
            return Failure([_cue([*_reduced(program), *words])], printed[number].strip(), *flags)
    return Failure([], "", *flags)


def _told_apart(message: str, lines: list[str], number: int) -> str:
    for heading, detail in _DETAILS:
        if heading in message:
            following = (re.search(detail, line) for line in lines[number + 1 : number + _DETAIL_LINES])
            return f"{message} {found[0]}" if (found := next(filter(None, following), None)) else message
    if message.startswith("SyntaxError") and number > 1 and "^" in lines[number - 1]:
        return f"{message} {lines[number - 2]}"  # The code that the marks point at.
    if not _ANY_CODE.match(message):
        return message
    before = (_FRAME_BEFORE.match(line) for line in reversed(lines[max(0, number - _FRAME_LINES) : number]))
    after = (_FRAME_AFTER.match(line) for line in lines[number + 1 : number + _FRAME_LINES])
    frame = next(filter(None, before), None) or next(filter(None, after), None)
    return f"{message} {frame[1]}" if frame else message


def _reduced(message: str) -> list[str]:
    words = []
    for token in _TOKEN.findall(_DIRECTORIES.sub("", _POSITION.sub("", _UUID.sub("", message)))):
        if _ERROR_CODE.fullmatch(token):
            words.append(token)
        elif not _ID.fullmatch(token) and (word := re.sub(r"\d+", "", token).strip("_")):
            words.append(word.lower())
    return words


def _cue(words: list[str]) -> str:
    return content_hash(" ".join(words).encode(errors="replace"))[:16]
