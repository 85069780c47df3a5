"""The database of memory, and its transactions."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from ..runtime.database import open_database, writing
from . import postings
from .reader import Reader
from .writer import Writer


class Store:
    def __init__(self) -> None:
        self._database = open_database("memory", Path(__file__).with_name("migrations"))
        # SQLite's own waiting is by sleeping and trying again, which starves some of many writers.
        self._turn = threading.Lock()
        self.changed = threading.Event()

    @contextlib.contextmanager
    def reading(self) -> Iterator[Reader]:
        with _explained(), self._database.connect() as connection:
            yield Reader(connection)

    @contextlib.contextmanager
    def writing(self, *, erases: bool = False) -> Iterator[Writer]:
        """All is on disk when the block ends. With `erases`, what was deleted is no longer in the files."""
        with calls.holding(self._turn, "Memory"), _explained():
            with writing(self._database) as connection:
                writer = Writer(connection)
                yield writer
                writer.flush()
            if erases:
                postings.empty_log(self._database)
        self.changed.set()


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sa.exc.DatabaseError as error:
        advice = "Check the stack's disk, or restore `memory.db` from a backup."
        raise BackstayError(Code.UNAVAILABLE, f"Memory cannot use its database ({error.orig}). {advice}") from None
