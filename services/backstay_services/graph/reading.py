"""Turns a file's bytes into facts. Whatever is wrong with the file, what could be read is kept."""

import re
import zlib

from ..runtime.text import shown
from .facts import WORD, Definition, Facts
from .languages import language_for
from .readers.comments import add_summaries
from .readers.strings import quoted_in

_MINIFIED_LINE = 1000


def read(suffix: str, data: bytes, max_bytes: int) -> Facts:
    text = shown(data)
    lines = text.removesuffix("\n").count("\n") + 1
    facts = Facts({"": Definition("file", 1, lines, body=zlib.crc32(data))})
    facts.words = f" {' '.join(dict.fromkeys(WORD.findall(text)))} "
    language = language_for(f"file.{suffix}")
    facts.marks = tuple(mark for mark, pattern in language.marks.items() if re.search(pattern, text))
    if len(data) > max_bytes:
        facts.problem = "not read: larger than BACKSTAY_GRAPH_MAX_FILE_BYTES"
    elif len(text) > _MINIFIED_LINE * max(lines, 10):
        facts.problem = "not read: minified"
    else:
        language.read(facts, suffix, text)
        add_summaries(facts, text)
        facts.quoted = quoted_in(text)
    return facts
