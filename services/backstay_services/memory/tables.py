"""The tables of memory; the migrations define them."""

import sqlalchemy as sa

from ..runtime.database import table

# What is seen or not seen as a whole: one owner's turns or lasting entries, in one project or in none.
spaces = table("spaces", "id owner project size", holds_turns=sa.Boolean)
# A session's turns without a long pause. `learned` counts those that facts were learned from.
threads = table("threads", "id space session_id last_time length learned")
entries = table(
    "entries",
    "id space fingerprint author scope project kind source time session_id role name topic content",
    slot=sa.BigInteger,
    superseded=sa.Boolean,
    tags=sa.JSON,
    hashes=sa.JSON,
)
# An entry `cites` or `replaces` its target.
links = table("links", "entry target relation")
# Fingerprints of forgotten turns, so that a hook or an import of history does not bring them back.
forgotten = table("forgotten", "fingerprint")
chores = table("chores", "job space subject due failures")
