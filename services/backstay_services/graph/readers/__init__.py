"""Turns a file's bytes into facts. Whatever is wrong with the file, what could be read is kept."""

import re
import zlib

from ...runtime.text import shown
from ..facts import WORD, Definition, Facts
from ..files import family_of, language_of
from .comments import add_summaries
from .marks import marks_in, quoted_in

_MINIFIED_LINE = 1000
_SCRIPT = re.compile(r"<script\b[^>]*>(.*?)</script>|\A---\n(.*?)\n---", re.DOTALL)


def read(suffix: str, data: bytes, max_bytes: int) -> Facts:
    text = shown(data)
    lines = text.removesuffix("\n").count("\n") + 1
    facts = Facts({"": Definition("file", 1, lines, body=zlib.crc32(data))})
    facts.words = f" {' '.join(dict.fromkeys(WORD.findall(text)))} "
    facts.marks = marks_in(family_of(f"file.{suffix}"), text)
    if len(data) > max_bytes:
        facts.problem = "not read: larger than BACKSTAY_GRAPH_MAX_FILE_BYTES"
    elif len(text) > _MINIFIED_LINE * max(lines, 10):
        facts.problem = "not read: minified"
    else:
        try:
            _fill(facts, suffix, text)
        except RecursionError:
            facts.problem = "partly read: nested too deeply"
        add_summaries(facts, text)
        facts.quoted = quoted_in(text)
    return facts


def _fill(facts: Facts, suffix: str, text: str) -> None:
    # Each reader is imported on first use, so that an idle service holds no grammar.
    language = language_of(f"file.{suffix}")
    if language == "python":
        from .python import PythonReader

        PythonReader(facts).read(text)
    elif language in ("typescript", "javascript"):
        from .script import ScriptReader

        is_component = suffix in ("vue", "svelte", "astro")
        has_jsx = language == "javascript" or suffix == "tsx"
        ScriptReader(facts, has_jsx).read(_scripts_in(text) if is_component else text)
    elif language == "go":
        from .go import GoReader

        GoReader(facts).read(text)
    else:
        from .others import OtherReader

        OtherReader(facts, suffix, text).read()


def _scripts_in(component: str) -> str:
    """The scripts of a component, each on the lines where it stands."""
    code, done = "", 0
    for script in _SCRIPT.finditer(component):
        start, end = script.span(script.lastindex or 0)
        code += "\n" * component.count("\n", done, start) + component[start:end]
        done = end
    return code
