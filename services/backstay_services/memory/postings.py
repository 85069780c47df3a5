"""The inverted index, and all else that is particular to SQLite.

FTS5 only stores which slots hold which term; ranking is ours. A term is hashed with its space. So a search reads only
the caller's spaces, other users' words cannot sway its ranks, and the index keeps no readable word of a deleted entry.
"""

import functools
import hashlib
from collections.abc import Iterable, Sequence

import sqlalchemy as sa


def create(connection: sa.Connection) -> None:
    connection.exec_driver_sql("CREATE VIRTUAL TABLE words USING fts5(terms, content='', columnsize=0, tokenize=ascii)")
    connection.exec_driver_sql("CREATE VIRTUAL TABLE postings USING fts5vocab(words, instance)")


@functools.lru_cache(maxsize=20_000)
def _token(space: int, term: str) -> str:
    return hashlib.blake2b(f"{space} {term}".encode(), digest_size=8).hexdigest()


def add(connection: sa.Connection, documents: Iterable[tuple[int, int, Sequence[str]]]) -> None:
    """Each document is a space, a slot and its terms."""
    rows = [(slot, " ".join([_token(space, term) for term in terms])) for space, slot, terms in documents]
    # FTS5 writes a new segment whenever a row id is lower than the one before.
    if rows:
        connection.exec_driver_sql("INSERT INTO words (rowid, terms) VALUES (?, ?)", sorted(rows))


def remove(connection: sa.Connection, space: int, slot: int, terms: Sequence[str]) -> None:
    row = (slot, " ".join([_token(space, term) for term in terms]))
    connection.exec_driver_sql("INSERT INTO words (words, rowid, terms) VALUES ('delete', ?, ?)", row)


def _among(spaces: Sequence[int], term: str) -> tuple[str, tuple[str, ...]]:
    return f"FROM postings WHERE term IN ({','.join('?' * len(spaces))})", tuple(_token(s, term) for s in spaces)


def slots(connection: sa.Connection, spaces: Sequence[int], term: str) -> str:
    """A slot for each time that the term occurs, comma-separated, as a row for each would cost ten times as much."""
    clause, tokens = _among(spaces, term)
    return connection.exec_driver_sql(f"SELECT group_concat(doc) {clause}", tokens).scalar() or ""


def occurs(connection: sa.Connection, spaces: Sequence[int], term: str) -> bool:
    clause, tokens = _among(spaces, term)
    return connection.exec_driver_sql(f"SELECT 1 {clause} LIMIT 1", tokens).first() is not None


def overwrite_deletions(connection: sa.Connection) -> None:
    """From now on, this connection zeroes the text that it deletes or moves."""
    connection.exec_driver_sql("PRAGMA secure_delete = ON")


def empty_log(database: sa.Engine) -> None:
    """The write-ahead log still holds the pages that deleted text was on."""
    with database.connect() as connection:
        connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
