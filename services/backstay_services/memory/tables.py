"""The tables of memory; the migrations define them."""

import sqlalchemy as sa

from ..runtime.database import table

# What is seen or not seen as a whole: one owner's turns or lasting entries, in one project or in none.
spaces = table("spaces", "id owner project size", holds_turns=sa.Boolean)
# A session's turns without a long pause. `learned` counts those that facts were learned from.
threads = table("threads", "id space session_id last_time length learned")
entries = table(
    "entries",
    "id space fingerprint author scope project kind source time session_id role name topic content expires",
    slot=sa.BigInteger,
    superseded=sa.Boolean,
    tags=sa.JSON,
    hashes=sa.JSON,
    cues=sa.JSON,
)
# An entry `cites`, `replaces` or `outdates` its target.
links = table("links", "entry target relation")
# Fingerprints of forgotten turns, so that a hook or an import of history does not bring them back.
forgotten = table("forgotten", "fingerprint")
# A cache. A row is never changed and its id never used again, so a reader need only ask for those after its last.
vectors = table("vectors", "id entry space model", slot=sa.BigInteger, vector=sa.LargeBinary)
chores = table("chores", "job space subject due failures")
