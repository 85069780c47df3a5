"""`recall` on the user's machine, which has Hermes's history and, inside Hermes, a model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

from ...common import api, recalling
from ...common.catalog import Json
from ...common.errors import BackstayError, Code
from ...core.caller import Caller
from ...sync.project import project_at
from . import files, history

_SECONDS = 90


@dataclass
class _Archive:
    """The store and Hermes's history. While one answers, the other's failure is only noted."""

    client: Caller
    problems: dict[str, BackstayError] = field(default_factory=dict)

    def search(self, query: str, all_projects: bool) -> list[Json]:
        tool = "hermes_codex_search_chats" if all_projects else "hermes_codex_search"
        arguments = {"query": query, "limit": recalling.RESULTS}
        stored = self._tried("The store", lambda: self.client.call(tool, arguments)["results"])
        return recalling.merged(stored, self.in_hermes(query))

    def in_hermes(self, query: str) -> list[Json]:
        """The conversation that asks needs no excerpts of itself."""
        asking = self.client.conversation
        return self._tried("Hermes's history", lambda: history.search_hermes(query, recalling.RESULTS, asking))

    def read(self, memory_id: str) -> list[Json]:
        if memory_id.startswith("hermes:"):
            return history.around_in_hermes(int(memory_id.removeprefix("hermes:")) % 2**63)
        origin = self.client.call("memory_show", {"id": memory_id})
        return sorted([origin["entry"], *origin["sources"], *origin["conversation"]], key=lambda memory: memory["id"])

    def _tried(self, place: str, look: Callable[[], list[Json]]) -> list[Json]:
        if place not in self.problems:
            try:
                return look()
            except BackstayError as error:
                if error.code in (Code.INVALID_ARGUMENT, Code.TOO_LARGE):
                    raise
                self.problems[place] = error
        return []


def recall(client: Caller, query: str) -> api.RecallAnswer:
    archive, model = _Archive(client), client.host.recall_model
    reply = None if model else _on_the_stack(client, archive, query)
    reply = reply or cast(api.RecallAnswer, recalling.recall(query, archive, model, client.seconds_left(_SECONDS)))
    if not reply["sources"] and "The store" in archive.problems:
        raise archive.problems["The store"]
    notes = [f"{place} was not searched: {error.message}" for place, error in archive.problems.items()]
    if notes:
        reply["note"] = " ".join([*notes, reply.get("note", "")]).strip()
    return reply


def _on_the_stack(client: Caller, archive: _Archive, query: str) -> api.RecallAnswer | None:
    project = project_at(client.cwd)
    try:
        excerpts = cast(list[api.RecallSource], archive.in_hermes(query))
        reply = api.RECALL.send(client, {"query": query, "projects": project.keys, "history": excerpts})
    except BackstayError as error:
        if not error.is_outage:
            raise
        archive.problems["The store"] = error
        return None
    reply = files.checked(reply, project.root)
    # The stack could not see the files, so its answer does not know of this yet.
    if stale := [source for source in reply["sources"] if {"changed", "gone"} & set(source.get("files", {}).values())]:
        reply["answer"] += "\n" + "\n".join(f"Stale: #{source['id']}, as {source['stale']}." for source in stale)
    return reply
