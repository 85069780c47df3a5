"""What the plugin knows of each conversation in this Hermes, which as a chat gateway may hold many."""

import functools

from ..common.catalog import Json

_MOST_SESSIONS = 64


class Session:
    def __init__(self) -> None:
        self.is_anchorable = False
        self.has_been_answered = False
        self.knows_of_advisor = False
        self.advisor_failure = ""
        # For the user, with the next answer.
        self.notice = ""
        # As of the latest model request.
        self.messages: list[Json] = []
        self.moa_preset = ""


@functools.lru_cache(_MOST_SESSIONS)
def session(session_id: str, /) -> Session:
    return Session()
