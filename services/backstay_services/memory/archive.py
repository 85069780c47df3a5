"""What the loop of `recall` can look through when it runs in the service."""

from dataclasses import dataclass

from backstay.common import recalling
from backstay.common.catalog import Json

from . import views
from .entry import Viewer
from .finding import Finder


@dataclass(frozen=True)
class StoreArchive:
    finder: Finder
    viewer: Viewer
    # The client's matches for the question in Hermes's history, which only it can search.
    history: list[Json]

    def search(self, query: str, all_projects: bool) -> list[Json]:
        found = self.finder.search(self.viewer, query, recalling.RESULTS, all_projects=all_projects)
        return recalling.merged(views.results(found, self.viewer, query), self.history)

    def read(self, memory_id: str) -> list[Json]:
        if sent := [message for message in self.history if message["id"] == memory_id]:
            return sent
        origin = self.finder.origin(self.viewer.user, int(memory_id) % 2**31)
        related = sorted([origin.entry, *origin.sources, *origin.conversation], key=lambda entry: entry.id)
        return views.results(related, self.viewer)
