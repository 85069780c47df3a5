"""Verdicts that were fetched ahead. Each is given once, to a call with the same arguments and the same snapshots."""

import json
import threading
import time

from backstay import Client
from backstay.common.catalog import Json

# Later than this, a checker or a setting of the stack's may have changed.
_KEPT_SECONDS = 30
# These say what must be sent or may be skipped, and not what is asked.
_NO_PART_OF_QUESTION = ("_sync", "since")


class Replies:
    def __init__(self) -> None:
        self._kept: dict[tuple[object, ...], tuple[float, Json]] = {}
        self._lock = threading.Lock()

    def keep(self, client: Client, path: str, body: Json, reply: Json) -> None:
        if reply.get("verdict") in ("passed", "failed") and not reply.get("is_partial"):
            with self._lock:
                self._kept = {key: each for key, each in self._kept.items() if each[0] > time.monotonic()}
                # A copy, as the caller goes on to change it.
                self._kept[_key(client, path, body)] = time.monotonic() + _KEPT_SECONDS, json.loads(json.dumps(reply))

    def take(self, client: Client, path: str, body: Json) -> Json | None:
        if not self._kept or "_tree" not in body:
            return None
        with self._lock:
            until, reply = self._kept.pop(_key(client, path, body), (0, None))
        return reply if until > time.monotonic() else None


def _key(client: Client, path: str, body: Json) -> tuple[object, ...]:
    question = {name: value for name, value in body.items() if name not in _NO_PART_OF_QUESTION}
    return client.transport, path, json.dumps(question, sort_keys=True)


REPLIES = Replies()


class FetchingAhead(Client):
    def post(self, path: str, body: Json, deadline: float) -> Json:
        reply = super().post(path, body, deadline)
        REPLIES.keep(self, path, body, reply)
        return reply


class TakingFetched(Client):
    def post(self, path: str, body: Json, deadline: float) -> Json:
        return REPLIES.take(self, path, body) or super().post(path, body, deadline)
