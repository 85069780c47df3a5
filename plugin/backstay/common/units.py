"""The units that several parts count in, and how a count is written."""

# An estimate that holds well enough for code and English, in any model.
CHARS_PER_TOKEN = 4
DAY_SECONDS = 86_400


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
