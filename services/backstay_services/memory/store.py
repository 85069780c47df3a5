"""The database of memory, and its transactions."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from ..runtime import calls
from ..runtime.database import alone_at, in_turn, open_database, writing
from ..runtime.quota import Usage
from . import postings
from .reader import Reader
from .writer import Writer


class Store:
    def __init__(self) -> None:
        self._database = open_database("memory", Path(__file__).with_name("migrations"))
        self._usage = Usage("memories", "Forget some with `backstay memory forget`")
        self._listeners: list[threading.Event] = []
        self.lost_vectors = threading.Event()
        # Since this process started.
        self.has_grown = False

    def listener(self) -> threading.Event:
        """An event that is set after each write."""
        self._listeners.append(event := threading.Event())
        return event

    @contextlib.contextmanager
    def reading(self) -> Iterator[Reader]:
        with self._database.connect() as connection:
            yield Reader(connection)

    @contextlib.contextmanager
    def writing(self, *, erases: bool = False) -> Iterator[Writer]:
        """All is on disk when the block ends. With `erases`, what was deleted is no longer in the files."""
        with writing(self._database) as connection:
            yield (writer := Writer(connection))
            writer.flush()
            self._usage.require(writer.added_bytes, lambda: writer.bytes_of(calls.current().user))
        if erases:
            with in_turn(self._database):
                postings.empty_log(self._database)
        self.has_grown |= writer.added_bytes > 0
        if writer.lost_vectors:
            self.lost_vectors.set()
        for event in self._listeners:
            event.set()

    def alone_at(self, job: str) -> contextlib.AbstractContextManager[bool]:
        return alone_at(self._database, job)
