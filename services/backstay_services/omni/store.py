"""Raw outputs, compressed, and a record of sizes for the statistics. Commands are never stored."""

import contextlib
import math
import time
import zlib
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code
from backstay.common.units import DAY_SECONDS

from ..runtime import calls, metrics
from ..runtime.database import open_database, table, writing
from .engine.distiller import Distilled
from .savings import Savings, Totals, Use
from .settings import OmniSettings

BYTES = metrics.counter("backstay_distiller_bytes", "Output that was `taken`, `given` back and `rewound`.", ["way"])
_PERIOD_DAYS = {"today": 1, "week": 7, "month": 30}
_outputs = table("omni_outputs", "user hash session at size compressed")
_events = table("omni_events", "user session at kind bytes_in bytes_out seconds")


class Store:
    def __init__(self, settings: OmniSettings) -> None:
        self._settings = settings
        self._database = open_database("omni", Path(__file__).with_name("migrations"))

    def save(self, output: str, distilled: Distilled, session: str, seconds: float) -> None:
        user, raw = calls.current().user, output.encode()
        compressed = zlib.compress(raw, level=3) if distilled.hash else b""
        with writing(self._database) as connection:
            use = Use.CUT if distilled.hash else Use.PASSED
            _record(connection, session, use, len(raw), len(distilled.text.encode()), seconds)
            if distilled.hash:
                row = {"session": session, "at": time.time(), "size": len(compressed), "compressed": compressed}
                connection.execute(sa.delete(_outputs).filter_by(user=user, hash=distilled.hash))
                connection.execute(sa.insert(_outputs).values(user=user, hash=distilled.hash, **row))
            self._expire(connection, sparing=distilled.hash)

    def _oldest_kept(self) -> float:
        return time.time() - self._settings.omni_retention_days * DAY_SECONDS

    def _expire(self, connection: sa.Connection, sparing: str) -> None:
        """The output whose hash is about to be shown stays, whatever its size."""
        connection.execute(
            sa.delete(_events).where(_events.c.at < time.time() - self._settings.omni_stats_days * DAY_SECONDS)
        )
        own, others = _outputs.c.user == calls.current().user, _outputs.c.hash != sparing
        connection.execute(sa.delete(_outputs).where(others, _outputs.c.at < self._oldest_kept()))
        limit = min(self._settings.omni_retention_bytes, calls.current().quota or math.inf)
        if (connection.scalar(sa.select(sa.func.sum(_outputs.c.size)).where(own)) or 0) > limit:
            with_newer = sa.func.sum(_outputs.c.size).over(order_by=_outputs.c.at.desc()).label("with_newer")
            sizes = sa.select(_outputs.c.hash, with_newer).where(own).subquery()
            excess = sa.select(sizes.c.hash).where(sizes.c.with_newer > limit)
            connection.execute(sa.delete(_outputs).where(own, others, _outputs.c.hash.in_(excess)))

    def load(self, prefix: str) -> tuple[str, str]:
        """Return the raw output whose hash starts so, and its session."""
        query = sa.select(_outputs.c.compressed, _outputs.c.session).filter_by(user=calls.current().user)
        query = query.where(_outputs.c.hash.startswith(prefix), _outputs.c.at >= self._oldest_kept())
        with self._database.connect() as connection:
            rows = connection.execute(query.limit(2)).all()
        if len(rows) > 1:
            raise BackstayError(Code.INVALID_ARGUMENT, f"Several hashes start with {prefix}; give the whole hash.")
        if not rows:
            days = self._settings.omni_retention_days
            advice = f"Outputs are kept for up to {days:g} days. Check the hash, or run the command again."
            raise BackstayError(Code.NOT_FOUND, f"You have no output with the hash {prefix}. {advice}")
        return zlib.decompress(rows[0].compressed).decode(), rows[0].session

    def count_rewind(self, session: str, text: str) -> None:
        """A statistic is no reason to withhold the text, as on a full disk."""
        with contextlib.suppress(BackstayError), writing(self._database) as connection:
            _record(connection, session, Use.REWOUND, 0, len(text.encode()), 0)

    def savings(self, period: str) -> Savings:
        with self._database.connect() as connection:
            return Savings.of({Use(kind): Totals(*totals) for kind, *totals in connection.execute(_totals(period))})

    def daily_savings(self, period: str) -> dict[str, Savings]:
        """By the date in UTC, oldest first."""
        number = sa.func.floor(_events.c.at / DAY_SECONDS).label("day")
        days: defaultdict[str, dict[Use, Totals]] = defaultdict(dict)
        with self._database.connect() as connection:
            for kind, *totals, day in connection.execute(_totals(period).add_columns(number).group_by("day")):
                days[datetime.fromtimestamp(day * DAY_SECONDS, UTC).date().isoformat()][Use(kind)] = Totals(*totals)
        return {day: Savings.of(days[day]) for day in sorted(days)}


def _totals(period: str) -> sa.Select[*tuple[Any, ...]]:
    """The caller's, for each kind of use."""
    own = _events.c.user == calls.current().user
    sums = (sa.func.sum(_events.c[name]) for name in ("bytes_in", "bytes_out", "seconds"))
    query = sa.select(_events.c.kind, sa.func.count(), *sums).where(own).group_by(_events.c.kind)
    if period == "session":
        latest = sa.select(_events.c.session).where(own, _events.c.kind != Use.REWOUND.value)
        latest = latest.order_by(_events.c.at.desc()).limit(1).correlate(None)
        query = query.where(_events.c.session == latest.scalar_subquery())
    elif days := _PERIOD_DAYS.get(period):
        query = query.where(_events.c.at >= time.time() - days * DAY_SECONDS)
    return query


def _record(connection: sa.Connection, session: str, use: Use, bytes_in: int, bytes_out: int, seconds: float) -> None:
    who = {"user": calls.current().user, "session": session, "at": time.time(), "kind": use.value}
    connection.execute(sa.insert(_events).values(**who, bytes_in=bytes_in, bytes_out=bytes_out, seconds=seconds))
    BYTES().labels("taken").inc(bytes_in)
    BYTES().labels("given").inc(0 if use == Use.REWOUND else bytes_out)
    BYTES().labels("rewound").inc(bytes_out if use == Use.REWOUND else 0)
