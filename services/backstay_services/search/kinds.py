"""What search reads beyond semble's own: notebooks, scripts with no suffix, and words in other alphabets."""

import json

from semble.tokens import tokenize

from backstay.common.words import words

NOTEBOOK, SCRIPT = "notebook", "script"
_INTERPRETERS = {"python": "python", "node": "javascript", "ruby": "ruby", "perl": "perl", "php": "php", "sh": "bash"}


def terms_in(text: str) -> list[str]:
    """semble's words are only those in ASCII."""
    others = [] if text.isascii() else words(" ".join(word for word in text.split() if not word.isascii()))
    return tokenize(text) + others


def code_in(kind: str, text: str) -> tuple[str, str | None]:
    """The text to index, with each line where the file has it, and its language."""
    if kind == NOTEBOOK:
        return _cells(text), "python"
    if kind == SCRIPT:
        first = text.partition("\n")[0]
        language = next((language for word, language in _INTERPRETERS.items() if word in first), None)
        return text if first.startswith("#!") else "", language
    return text, None if kind == "text" else kind


def _cells(text: str) -> str:
    """Jupyter saves each line of a cell on a line of its own. Outputs are left out."""
    rows: list[str] = []
    offset = line = 0
    for cell in json.loads(text).get("cells", ()):
        source = cell.get("source", ())
        for part in [source] if isinstance(source, str) else source:
            if (found := text.find(json.dumps(part, ensure_ascii=False), offset)) >= 0:
                offset, line = found + 1, line + text.count("\n", offset, found)
            rows += [""] * (line - len(rows)) + part.rstrip("\n").split("\n")
    return "\n".join(rows)
