"""How client and stack know distilled text, and text that is too short to distil."""

SHORT_CHARS = 800
_OPENING = "[omni distilled this; omni_rewind hash="


def header(digest: str) -> str:
    return f"{_OPENING}{digest} has it all]"


def is_distilled(text: str) -> bool:
    return text.startswith(_OPENING) or f"\n{_OPENING}" in text


def hash_in(text: str) -> str:
    return text[len(_OPENING) :].partition(" ")[0] if text.startswith(_OPENING) else ""
