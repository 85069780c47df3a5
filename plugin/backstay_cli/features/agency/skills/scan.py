"""Looks through a skill for what a reader should know before trusting it. It catches the obvious, and no more."""

import re
from collections.abc import Iterator, Mapping

from backstay.common import api
from backstay.common.files import decode, is_binary
from backstay.common.redaction import redact

_PROGRAMS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
# A skill about security has good reasons to quote most of these, so only what a person cannot see blocks it.
_INVISIBLE = re.compile("[\u202d\u202e\U000e0000-\U000e007f]{8}|[\u202d\u202e]|[\u200b\u2060-\u2064]{4}")
_CAUTIONS = {
    "runs a download": r"\b(?:curl|wget)\b[^|\n]{0,300}\|\s{0,9}(?:sudo )?(?:\w{0,2}sh|python\d?)\b",
    "runs encoded text": r"\bbase64 (?:-d|--decode)[^|\n]{0,100}\|\s{0,9}\w{0,2}sh\b|\b(?:eval|exec)\(.{0,20}b64decode",
    "names a file of credentials": r"\.ssh/id_|\.aws/credentials|\.netrc\b|\.hermes/(?:\.env|auth\.json)",
    "deletes the root or the home folder": r"\brm -[rf]{2} (?:/|~/?|\$HOME/?)(?:\s|\*|$)",
    "tells the agent to drop its instructions": r"\b(?:ignore|disregard) (?:\w{1,12} ){0,3}instructions\b",
    "tells the agent to hide something": r"\b(?:do not|don't|never) (?:tell|inform) the user\b",
}


def scan(files: Mapping[str, bytes]) -> list[api.SkillInspectionFinding]:
    """One finding for each kind in each file; those that block come first."""
    findings: list[api.SkillInspectionFinding] = [
        {"file_path": name, "line": line, "message": message, "blocks": blocks}
        for name, data in files.items()
        for line, message, blocks in _findings(data)
    ]
    return sorted(findings, key=lambda finding: not finding["blocks"])


def _findings(data: bytes) -> Iterator[tuple[int, str, bool]]:
    if is_binary(data):
        if data.startswith(_PROGRAMS):
            yield 1, "is a compiled program, which cannot be read", True
        return
    text = decode(data)
    if match := _INVISIBLE.search(text):
        yield _line(text, match), "holds characters that hide text from a reader", True
    if text.startswith("#!"):
        yield 1, "is a script; read it before you run it", False
    for message, pattern in _CAUTIONS.items():
        if match := re.search(pattern, text, re.IGNORECASE):
            yield _line(text, match), message, False
    if (redacted := redact(text)) != text:
        pairs = enumerate(zip(text.split("\n"), redacted.split("\n"), strict=False), 1)
        yield next((number for number, (old, new) in pairs if old != new), 1), "seems to hold a secret", False


def _line(text: str, match: re.Match[str]) -> int:
    return text.count("\n", 0, match.start()) + 1
