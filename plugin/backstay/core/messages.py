"""Reads the messages and patches that several hosts write alike."""

import re

# Blocks that a host adds to the user's message, and that the user did not write.
_INJECTED = (
    r"(?s)<(system-reminder|command-\w+|local-command-\w+|bash-\w+|task-notification|hook_prompt)\b.*?(?:</\1>|\Z)"
)


def text_of(content: object) -> str:
    """The text of a message, which is a string or a list of parts."""
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        content = "\n".join(part for part in parts if isinstance(part, str))
    return re.sub(_INJECTED, "", content).strip() if isinstance(content, str) else ""


def paths_in_patch(patch: str) -> list[str]:
    """The files that a patch in the `*** Begin Patch` format adds, changes, moves or deletes."""
    return re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", patch)
