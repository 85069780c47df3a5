"""The tables of workspaces, verdicts and daily counts, each of a bounded size."""

import json
import time
from collections.abc import Sequence
from datetime import UTC, datetime

import sqlalchemy as sa

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.units import DAY_SECONDS
from backstay_services.runtime.database import table, writing

from ..database import database
from ..settings import GatewaySettings
from .notes import VERDICTS, Checkout, Judgement, shown, storable

_WORKSPACES_PER_USER = 100
_REPORTED_PER_DAY = 2000
_MOST_CHOICES = 200
_COUNTS = (*VERDICTS, "breaks")
_workspaces = table("workspaces", "user workspace label project snapshot synced")
_verdicts = table("verdicts", "id user project label tool verdict reason details at")
# `reported` has the fingerprints of the problems that the user's verdicts have named that day.
_days = table("verdict_days", "user day passed failed inconclusive breaks reported")


def _day(seconds: float) -> str:
    return datetime.fromtimestamp(max(seconds, 0), UTC).date().isoformat()


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


class Store:
    """In its queries, a `viewer` of None sees every user's rows."""

    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._database = database()
        self._has_pruned = False

    def write(self, checkouts: Sequence[Checkout], judgements: Sequence[Judgement]) -> None:
        if self._has_pruned and not checkouts and not judgements:
            return
        with writing(self._database) as connection:
            for checkout in checkouts:
                _put_checkout(connection, checkout)
            for judgement in judgements:
                self._put_judgement(connection, judgement)
            users = {each.user for each in checkouts} | {each.checkout.user for each in judgements}
            if not self._has_pruned:  # The limits may have been lowered since the last start.
                users |= set(connection.scalars(sa.select(_verdicts.c.user).distinct()))
            self._prune(connection, users)
        self._has_pruned = True

    def _put_judgement(self, connection: sa.Connection, judgement: Judgement) -> None:
        checkout, reply = judgement.checkout, judgement.reply
        if connection.execute(_verdicts.update().filter_by(id=judgement.id).values(at=checkout.synced)).rowcount:
            return
        _count(connection, judgement)
        if self._settings.verdict_history:
            where = {"user": checkout.user, "project": checkout.project or checkout.label, "label": checkout.label}
            what = {"tool": judgement.tool, "verdict": reply["verdict"], "reason": shown(reply["reason"])}
            details = json.dumps(judgement.details())
            connection.execute(
                _verdicts.insert().values(id=judgement.id, at=checkout.synced, details=details, **where, **what)
            )

    def _prune(self, connection: sa.Connection, users: set[str]) -> None:
        for user in users:
            _keep_newest(connection, _workspaces, "workspace", "synced", user, _WORKSPACES_PER_USER)
            _keep_newest(connection, _verdicts, "id", "at", user, self._settings.verdict_history)
        oldest = self._oldest()
        connection.execute(_workspaces.delete().where(_workspaces.c.synced < oldest))
        connection.execute(_verdicts.delete().where(_verdicts.c.at < oldest))
        connection.execute(_days.delete().where(_days.c.day < _day(oldest)))
        is_over = (_days.c.day < _day(time.time())) & (_days.c.reported != "")
        connection.execute(_days.update().where(is_over).values(reported=""))

    def _oldest(self) -> float:
        return time.time() - self._settings.history_days * DAY_SECONDS

    def workspaces(self, user: str) -> list[Json]:
        """The latest to be synced first."""
        query = sa.select(_workspaces).filter_by(user=user).order_by(_workspaces.c.synced.desc())
        with self._database.connect() as connection:
            return [dict(row) | {"synced": _time(row["synced"])} for row in connection.execute(query).mappings()]

    def verdicts(self, viewer: str | None, wanted: dict[str, str], limit: int, offset: int) -> Json:
        visible = self._visible(viewer)
        chosen = [*visible, *(_verdicts.c[name] == storable(value) for name, value in wanted.items() if value)]
        columns = [column for column in _verdicts.c if column.name != "details"]
        page = sa.select(*columns).where(*chosen).order_by(_verdicts.c.at.desc(), _verdicts.c.id)
        with self._database.connect() as connection:

            def choices(name: str) -> list[str]:
                query = sa.select(_verdicts.c[name]).where(*visible).distinct().order_by(name).limit(_MOST_CHOICES)
                return list(connection.scalars(query))

            rows = connection.execute(page.limit(limit).offset(offset)).mappings()
            return {
                "verdicts": [dict(row) | {"time": _time(row["at"])} for row in rows],
                "total": connection.scalar(sa.select(sa.func.count()).select_from(_verdicts).where(*chosen)),
                "projects": choices("project"),
                "users": choices("user"),
            }

    def verdict(self, viewer: str | None, verdict_id: str) -> Json:
        query = sa.select(_verdicts).where(*self._visible(viewer), _verdicts.c.id == storable(verdict_id))
        with self._database.connect() as connection:
            row = connection.execute(query).mappings().first()
        if row is None:
            message = "You have no verdict with that id. The history keeps only the latest; choose one from its list."
            raise BackstayError(Code.NOT_FOUND, message)
        return {**row, "time": _time(row["at"]), **json.loads(row["details"])}

    def days(self, viewer: str | None, count: int) -> list[Json]:
        """Those of the last days that had a verdict, oldest first."""
        first = _day(max(time.time() - (count - 1) * DAY_SECONDS, self._oldest()))
        query = sa.select(_days.c.day, *(sa.func.sum(_days.c[name]).label(name) for name in _COUNTS))
        query = query.where(_days.c.day >= first).group_by(_days.c.day).order_by(_days.c.day)
        if viewer is not None:
            query = query.where(_days.c.user == viewer)
        with self._database.connect() as connection:
            return [dict(row) for row in connection.execute(query).mappings()]

    def _visible(self, viewer: str | None) -> list[sa.ColumnElement[bool]]:
        is_recent = _verdicts.c.at >= self._oldest()
        return [is_recent] if viewer is None else [is_recent, _verdicts.c.user == viewer]


def _put_checkout(connection: sa.Connection, checkout: Checkout) -> None:
    key = {"user": checkout.user, "workspace": checkout.workspace}
    # Another gateway may have written a later call.
    if (connection.scalar(sa.select(_workspaces.c.synced).filter_by(**key)) or 0) <= checkout.synced:
        connection.execute(_workspaces.delete().filter_by(**key))
        connection.execute(_workspaces.insert().values(**vars(checkout)))


def _count(connection: sa.Connection, judgement: Judgement) -> None:
    """A break is a failed verdict with a problem that the user has not yet heard of that day."""
    key = {"user": judgement.checkout.user, "day": _day(judgement.checkout.synced)}
    stored = connection.execute(sa.select(_days).filter_by(**key)).mappings().first()
    row: Json = dict(stored) if stored else {**key, **dict.fromkeys(_COUNTS, 0), "reported": ""}
    verdict, reported = judgement.reply["verdict"], row["reported"].split()
    row[verdict] += 1
    if verdict == "failed" and (unheard := set(judgement.fingerprints()).difference(reported)):
        row["breaks"] += 1
        row["reported"] = " ".join([*reported, *unheard][-_REPORTED_PER_DAY:])
    connection.execute(_days.delete().filter_by(**key))
    connection.execute(_days.insert().values(**row))


def _keep_newest(connection: sa.Connection, rows: sa.TableClause, key: str, age: str, user: str, count: int) -> None:
    excess = sa.select(rows.c[key]).where(rows.c.user == user).order_by(rows.c[age].desc()).offset(count)
    connection.execute(rows.delete().where(rows.c.user == user, rows.c[key].in_(excess)))
