"""Capture and recall in one conversation of any host. Neither fails, or waits long, when the stack is down."""

import time
from collections.abc import Iterable

from ...common import api
from ...common.errors import BackstayError, Code
from ...common.memories import as_block, without_recalled
from ...common.redaction import redact
from ...core.events import Conversation
from ...core.notes import Notes
from ...sync.project import project_at
from . import files, spool, switch
from .settings import MemoryClientSettings

GUIDANCE = (
    "Before a task, check these rules, `recall` and your skills for what is already settled; `remember` new rules."
)
_UNREACHED = "Memory could not be reached just now, so its rules are not shown here."
_QUERY_CHARS = 4000
_MESSAGES_PER_CAPTURE = 200


def timestamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def prepared(text: str, chars: int) -> str:
    """Text as it may leave the machine. It is redacted before it is cut, as half a secret would not be found."""
    text = redact(without_recalled(text.encode(errors="replace").decode()))
    if len(text) <= chars:
        return text
    return f"{text[: chars // 2]}\n[{len(text) - chars:,} characters left out]\n{text[len(text) - chars // 2 :]}"


class ConversationMemory:
    def __init__(self, conversation: Conversation) -> None:
        self._client, self._host, self._session_id = conversation.client, conversation.host, conversation.session_id
        self._settings = MemoryClientSettings.load()
        self._project = project_at(self._client.cwd)
        # What the conversation has been shown, and when it was last compacted.
        self._notes = Notes("memory", conversation)

    def capture(self, messages: Iterable[api.CaptureRequestMessage]) -> None:
        if not switch.captures(self._project):
            return
        kept: list[api.CaptureRequestMessage] = []
        for message in messages:
            if text := prepared(message["content"], self._settings.capture_chars):
                kept.append(message | {"content": text, "timestamp": message.get("timestamp", timestamp())})
        for start in range(0, len(kept), _MESSAGES_PER_CAPTURE):
            batch = kept[start : start + _MESSAGES_PER_CAPTURE]
            capture: api.CaptureRequest = {
                "projects": self._project.keys,
                "host": self._host,
                "session_id": self._session_id,
                "messages": batch,
                "hashes": files.mentioned(self._project.root, self._client.cwd, " ".join(m["content"] for m in batch)),
            }
            spool.deliver(self._client, capture)

    def opening(self, prompt: str = "") -> str:
        """The guidance, the rules, the persona and recent work. A first prompt's matches share their budget."""
        self._notes.forget_old()
        budget = self._settings.recall_chars
        block = self._recall("", GUIDANCE, budget * 2 // 3 if prompt else budget)
        return f"{block}\n{self.about(prompt, spent=len(block) + 1)}".strip()

    def about(self, prompt: str, spent: int = 0) -> str:
        """What bears on a prompt, and any rule that the conversation has not seen."""
        query = prepared(prompt, _QUERY_CHARS)
        return self._recall(query, "", self._settings.recall_chars - spent) if query else ""

    def forget_what_was_shown(self) -> None:
        self._notes.save({"compacted": timestamp()})

    def _recall(self, query: str, guidance: str, budget: int) -> str:
        if budget <= 0:
            return ""
        notes = self._notes.load()
        request: api.MemoryBriefRequest = {
            "prompt": query,
            "session_id": self._session_id,
            "projects": self._project.keys,
            "compacted": notes.get("compacted", ""),
            "shown": notes.get("shown", []),
        }
        try:
            reply = api.MEMORY_BRIEF.send(self._client, request)
        except BackstayError as error:
            # Silence would pass for "there are no rules". A token without the scope has no memory to miss.
            tell = guidance and error.code != Code.PERMISSION_DENIED
            return as_block([], "", budget, f"{guidance} {_UNREACHED}")[0] if tell else ""
        block, ids = as_block(files.checked(reply, self._project.root)["results"], query, budget, guidance)
        if ids:
            self._notes.save(notes | {"shown": request["shown"] + ids})
        return block
