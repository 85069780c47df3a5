"""Tells a clean file from one that the server skips, by planting a fault, the canary, that it must then report."""

import secrets

from .dialogue import Dialogue, not_looking
from .protocol import Diagnostic
from .text import Text

# As rows write it, and as it is sent: some servers drop the underscore when they quote a name.
_CANARY_IN_ROW, _CANARY = "backstay_canary", "backstaycanary"


def diagnose(dialogue: Dialogue, path: str, text: str, prove: bool) -> list[Diagnostic]:
    if dialogue.server.silent_when_clean:
        return _beside_canary(dialogue, path, text)
    found = dialogue.report(path, text, is_current=dialogue.is_open(path))
    if prove and not any(item.get("severity", 1) == 1 for item in found):
        try:
            planted = dialogue.report(path, text + dialogue.server.canary)
        finally:
            dialogue.close_file(path)
        # Asked again, as the first answer may have come before the server had loaded the project.
        first, found = found, dialogue.report(path, text)
        lags = any(item["range"]["start"]["line"] >= len(Text(text).lines) for item in found)
        if planted in (first, found) or lags:
            dialogue.close_file(path)
            raise not_looking(dialogue.server, path)
    return found


def _beside_canary(dialogue: Dialogue, path: str, text: str) -> list[Diagnostic]:
    """For a server whose silence or first, empty report proves nothing: a harmless fault forces a real one.

    The fault is named anew each time, so that a late report on an earlier text is not taken for this one's.
    """
    name = _CANARY + secrets.token_hex(4)

    def is_about_this_text(found: list[Diagnostic]) -> bool:
        named = [item["message"] for item in found if _CANARY in item["message"]]
        return bool(named if dialogue.server.lags else found) and all(name in message for message in named)

    canary = dialogue.server.canary.replace(_CANARY_IN_ROW, name)
    try:
        found = dialogue.report(path, text + canary, wanted=is_about_this_text)
    finally:
        dialogue.close_file(path)
    return [item for item in found if _CANARY not in item["message"]]
