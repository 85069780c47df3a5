"""The inverted index, and all else that differs between SQLite and PostgreSQL.

It only stores which slots hold which term; ranking is ours. A term is hashed with its space. So a search reads only
the caller's spaces, other users' words cannot sway its ranks, and the index keeps no readable word of a deleted entry.
SQLite keeps it in FTS5, and PostgreSQL in a plain table.
"""

import functools
import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from ..runtime.database import is_sqlite

# FTS5 keeps its data in further tables, whose names start with the first.
TABLES = ("words", "postings")


def create(connection: sa.Connection) -> None:
    run = connection.exec_driver_sql
    if is_sqlite(connection):
        run("CREATE VIRTUAL TABLE words USING fts5(terms, content='', columnsize=0, tokenize=ascii)")
        run("CREATE VIRTUAL TABLE postings USING fts5vocab(words, instance)")
    else:
        key = "PRIMARY KEY (term, doc) INCLUDE (times)"
        run(f'CREATE TABLE postings (term text COLLATE "C", doc bigint, times int, {key})')


def clear(connection: sa.Connection) -> None:
    sqlite = is_sqlite(connection)
    connection.exec_driver_sql("INSERT INTO words (words) VALUES ('delete-all')" if sqlite else "DELETE FROM postings")


@functools.lru_cache(maxsize=20_000)
def _token(space: int, term: str) -> str:
    return hashlib.blake2b(f"{space} {term}".encode(), digest_size=8).hexdigest()


def add(connection: sa.Connection, documents: Iterable[tuple[int, int, Sequence[str]]]) -> None:
    """Each document is a space, a slot and its terms."""
    # FTS5 writes a new segment whenever a row id is lower than the one before.
    tokens = sorted((slot, [_token(space, term) for term in terms]) for space, slot, terms in documents)
    if not tokens:
        return
    if is_sqlite(connection):
        rows = [(slot, " ".join(each)) for slot, each in tokens]
        connection.exec_driver_sql("INSERT INTO words (rowid, terms) VALUES (?, ?)", rows)
    elif counts := [(token, slot, times) for slot, each in tokens for token, times in Counter(each).items()]:
        columns = tuple(map(list, zip(*counts, strict=True)))
        connection.exec_driver_sql(
            "INSERT INTO postings SELECT * FROM unnest(%s::text[], %s::bigint[], %s::int[])", columns
        )


def remove(connection: sa.Connection, space: int, slot: int, terms: Sequence[str]) -> None:
    tokens, run = [_token(space, term) for term in terms], connection.exec_driver_sql
    if is_sqlite(connection):
        run("INSERT INTO words (words, rowid, terms) VALUES ('delete', ?, ?)", (slot, " ".join(tokens)))
    else:
        run("DELETE FROM postings WHERE doc = %s AND term = ANY(%s::text[])", (slot, tokens))


def _select(connection: sa.Connection, what: str, spaces: Sequence[int], *terms: str) -> object:
    tokens = tuple(_token(space, term) for space in spaces for term in terms)
    marks = ",".join(["?" if is_sqlite(connection) else "%s"] * len(tokens)) or "NULL"
    query = f"SELECT {what} FROM postings WHERE term IN ({marks}) LIMIT 1"
    return connection.exec_driver_sql(query, tokens).scalar()


def slots(connection: sa.Connection, spaces: Sequence[int], *terms: str) -> str:
    """A slot for each time that a term occurs, comma-separated, as a row for each would cost ten times as much."""
    joined = "group_concat(doc)" if is_sqlite(connection) else "rtrim(string_agg(repeat(doc || ',', times), ''), ',')"
    return str(_select(connection, joined, spaces, *terms) or "")


def occurs(connection: sa.Connection, spaces: Sequence[int], term: str) -> bool:
    return _select(connection, "1", spaces, term) is not None


def bytes_in(connection: sa.Connection, text: sa.ColumnClause[str]) -> sa.Function[int]:
    return sa.func.length(sa.cast(text, sa.LargeBinary)) if is_sqlite(connection) else sa.func.octet_length(text)


def overwrite_deletions(connection: sa.Connection) -> None:
    """From now on, this connection zeroes the text that it deletes or moves. PostgreSQL has no such thing."""
    if is_sqlite(connection):
        connection.exec_driver_sql("PRAGMA secure_delete = ON")


def empty_log(database: sa.Engine) -> None:
    """SQLite's write-ahead log still holds the pages that deleted text was on."""
    if is_sqlite(database):
        with database.connect() as connection:
            connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
