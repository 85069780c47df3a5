"""The last resort for text that is over a limit."""

_NOTICE = "\n[omni: cut the middle here; only {limit:,} of about {size:,} characters fit the limit]\n"


def keep_ends(text: str, limit: int) -> str:
    return text if len(text) <= limit else join_ends(text, text, len(text), limit)


def join_ends(head: str, tail: str, size: int, limit: int) -> str:
    """Join the start of `head` and the end of `tail` with a notice, cutting between lines unless they are long."""
    notice = _NOTICE.format(limit=limit, size=size)
    each = (limit - len(notice)) // 2
    head, tail = head[:each], tail[-each:]
    if (last_break := head.rfind("\n")) > each // 2:
        head = head[:last_break]
    if 0 <= (first_break := tail.find("\n")) < each // 2:
        tail = tail[first_break + 1 :]
    return head + notice + tail


def is_clipped(text: str) -> bool:
    return _NOTICE.partition("{")[0] in text
