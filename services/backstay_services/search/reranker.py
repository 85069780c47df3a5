"""A second opinion on the best few definitions for a task, from a model that reads the task beside each."""

from collections.abc import Sequence

from ..runtime.models import CrossEncoder, Loader
from .query import is_phrase

# Its time grows with the text, and the start of a definition says most about what it is for.
_TOKENS = 96


class Reranker:
    def __init__(self, name: str, patience: float) -> None:
        self._loader = Loader(CrossEncoder, name, "BACKSTAY_SEARCH_RERANKER", patience)

    def state_for(self, query: str) -> str | None:
        """For a reply. None if it would have no part, as it does not help with a name or a long text."""
        if not is_phrase(query):
            return None
        return "on" if self._loader.get() else f"off: {self._loader.problem}"

    def leads(self, query: str, passages: Sequence[str]) -> list[float]:
        """How far each is ahead of the worst of them. So none falls behind a candidate that the model has not read."""
        model = self._loader.get(wait=False)
        scores = model.score(query, passages, _TOKENS).tolist() if model else [0.0] * len(passages)
        return [score - min(scores) for score in scores]
