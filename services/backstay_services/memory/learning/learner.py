"""Works through the chores, one call to the model at a time. A chore that fails is kept, and tried again later."""

import logging
import threading
import time

from backstay.common.errors import BackstayError

from ...runtime import calls, metrics
from ...runtime.failures import explain
from .. import chores
from ..entry import Viewer
from ..settings import MemorySettings
from ..store import Store
from . import digests, facts
from .chat import chat
from .endpoint import Endpoint, find_endpoint

log = logging.getLogger(__name__)
_NO_MODEL = "No model is set up, so no facts, scenarios or persona are learned. Set TDAI_LLM_BASE_URL on the stack."
_HELD_BACK = "With Hermes's model, other hosts' conversations are not learned from. Set TDAI_LLM_BASE_URL on the stack."
_LOOK_AGAIN_SECONDS = 30
_LONGEST_WAIT_SECONDS = 3600
_LONGEST_REST_SECONDS = 300


class Learner:
    def __init__(self, store: Store, settings: MemorySettings) -> None:
        self._store, self._settings = store, settings
        self._jobs = [job for job in chores.JOBS if settings.llm_url or job != chores.FACTS_ELSEWHERE]
        # Why the last chore failed, if it did.
        self.problem = ""
        self._failures_in_a_row = 0
        self._changed = store.listener()
        metrics.watch("backstay_learning_backlog", "Chores that wait for the model.", self._backlog)
        threading.Thread(target=self._run, daemon=True).start()

    def endpoint(self) -> Endpoint | None:
        return find_endpoint(self._settings)

    def hindrance(self) -> str | None:
        """Why something of the caller's is not being learned."""
        if not self.endpoint():
            return _NO_MODEL
        with self._store.reading() as reader:
            own = [space.id for space in reader.spaces(Viewer(calls.current().user), all_projects=True)]
            held_back = chores.count(reader.connection, {*chores.JOBS} - {*self._jobs}, own)
        return self.problem or (_HELD_BACK if held_back else None)

    def _run(self) -> None:
        while True:
            try:
                self._step()
            except Exception as failure:  # Such as a full disk, which may pass.
                self.problem = explain("Learning", failure).message
                time.sleep(_LOOK_AGAIN_SECONDS)

    def _step(self) -> None:
        self._changed.clear()
        # Two replicas would otherwise both pay the model for the same chore.
        with self._store.alone_at("learning") as alone:
            with self._store.reading() as reader:
                chore = chores.first(reader.connection, self._jobs) if alone else None
            wait = chore.due - time.time() if chore else _LOOK_AGAIN_SECONDS
            if chore and wait <= 0 and (endpoint := self.endpoint()):
                self._attempt(chore, endpoint)
                return
        if wait > 0:
            self._changed.wait(min(wait, _LOOK_AGAIN_SECONDS))
        else:
            time.sleep(_LOOK_AGAIN_SECONDS)

    def _backlog(self) -> int:
        """Without a model, chores are kept for the day that there is one, but nothing is late."""
        with self._store.reading() as reader:
            return chores.count(reader.connection, self._jobs) if self.endpoint() else 0

    def _attempt(self, chore: chores.Chore, endpoint: Endpoint) -> None:
        def ask(instructions: str, material: str) -> str:
            messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
            return str(chat(endpoint, messages, [], self._settings.memory_model_timeout)["content"])

        try:
            do = digests.rewrite if chore.job in (chores.SCENARIO, chores.PERSONA) else facts.learn
            do(self._store, chore, ask)
            self.problem, self._failures_in_a_row = "", 0
        except Exception as failure:
            self._back_off(chore, explain("Learning", failure))

    def _back_off(self, chore: chores.Chore, error: BackstayError) -> None:
        """The chore waits, so that it does not hold up the others; and all rest, to spare a model that is down."""

        def doubled(times: int, most: float) -> float:
            seconds = self._settings.memory_retry_after * 2 ** min(times, 30)
            return float(min(max(seconds, error.details.get("retry_after", 0)), most))

        log.warning("learning failed", extra={"fields": {"job": chore.job, "failures": chore.failures + 1}})
        self.problem = error.message
        with self._store.writing() as writer:
            chores.postpone(writer.connection, chore, doubled(chore.failures, _LONGEST_WAIT_SECONDS))
        time.sleep(doubled(self._failures_in_a_row, _LONGEST_REST_SECONDS))
        self._failures_in_a_row += 1
