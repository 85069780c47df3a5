"""How client and stack know distilled text, and text that is too short to distil."""

SHORT_CHARS = 800
_OPENING = "[omni distilled this; omni_rewind hash="


def header(digest: str, *, is_whole: bool = True) -> str:
    kept = "it all" if is_whole else "both ends; the middle was not kept"
    return f"{_OPENING}{digest} has {kept}]"


def is_distilled(text: str) -> bool:
    return text.startswith(_OPENING) or f"\n{_OPENING}" in text


def hash_in(text: str) -> str:
    return text[len(_OPENING) :].partition(" ")[0] if text.startswith(_OPENING) else ""
