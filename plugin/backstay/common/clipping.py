"""The last resort for text that is over a limit."""

_NOTICE = "[omni: cut {:,} characters from the middle, to fit a limit of {:,}]"


def keep_ends(text: str, limit: int) -> str:
    """Cut the middle out, between lines if they are short enough, and say so in its place."""
    if len(text) <= limit:
        return text
    each = max(0, limit - len(_NOTICE.format(len(text), limit)) - 2) // 2
    head, tail = text[:each], text[len(text) - each :]
    if (last_break := head.rfind("\n")) > each // 2:
        head = head[:last_break]
    if 0 <= (first_break := tail.find("\n")) < each // 2:
        tail = tail[first_break + 1 :]
    return f"{head}\n{_NOTICE.format(len(text) - len(head) - len(tail), limit)}\n{tail}"
