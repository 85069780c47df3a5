"""The tables of memory; the migrations define them."""

from typing import Any

import sqlalchemy as sa


def _table(name: str, plain: str, **typed: type[sa.types.TypeEngine[Any]]) -> sa.TableClause:
    return sa.table(name, *map(sa.column, plain.split()), *(sa.column(key, kind) for key, kind in typed.items()))


# What is seen or not seen as a whole: one owner's turns or lasting entries, in one project or in none.
spaces = _table("spaces", "id owner project size", holds_turns=sa.Boolean)
# A session's turns without a long pause. `learned` counts those that facts were learned from.
threads = _table("threads", "id space session_id last_time length learned")
entries = _table(
    "entries",
    "id space fingerprint author scope project kind source time session_id role name topic content",
    slot=sa.BigInteger,
    superseded=sa.Boolean,
    tags=sa.JSON,
    hashes=sa.JSON,
)
# An entry `cites` or `replaces` its target.
links = _table("links", "entry target relation")
# Fingerprints of forgotten turns, so that a hook or an import of history does not bring them back.
forgotten = _table("forgotten", "fingerprint")
chores = _table("chores", "job space subject due failures")
