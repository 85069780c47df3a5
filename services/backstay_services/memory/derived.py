"""The tables that are not copied between databases, but built again from the entries."""

import sqlalchemy as sa

from . import postings
from .reader import Reader
from .tables import entries
from .terms import index_terms
from .writer import is_indexed

# The vectors are filled in again in the background.
TABLES = (*postings.TABLES, "vectors")
_ENTRIES_AT_ONCE = 2000


def rebuild(connection: sa.Connection) -> None:
    postings.clear(connection)
    last = 0
    while batch := Reader(connection).select(entries.c.id > last, limit=_ENTRIES_AT_ONCE):
        postings.add(
            connection, [(entry.space, entry.slot, index_terms(entry)) for entry in batch if is_indexed(entry)]
        )
        last = batch[-1].id
