"""The routes of the history of verdicts."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from backstay.common.catalog import Json

from ..activity.notes import Checkout, Judgement
from ..admission import Coder, Limit, Offset, body_as
from ..callers import ADMIN
from ..dispatch import Dispatcher
from ..openapi import ERRORS, taking

router = APIRouter(prefix="/v1/verdicts", tags=["history"], responses=ERRORS)
_TEST_RUN_BYTES = 200_000


class ListedVerdict(BaseModel):
    id: str
    time: str
    user: str
    project: str
    label: str
    tool: str
    verdict: str
    reason: str


class Verdicts(BaseModel):
    verdicts: list[ListedVerdict]
    total: int
    projects: list[str]
    users: list[str]
    kept: int = Field(description="How many are kept for each user; 0 when the history is off.")


class WholeVerdict(ListedVerdict):
    file_path: str
    checkers: list[str]
    notes: list[str]
    problems: list[Json]
    advisories: list[Json]
    unchecked: list[Json]
    tests: list[Json]
    counts: dict[str, int] = Field(description="The length of each list before it was cut.")


class Day(BaseModel):
    day: str = Field(description="In UTC.")
    passed: int
    failed: int
    inconclusive: int
    breaks: int = Field(description="Failed verdicts with a problem that was not yet reported that day.")


class Days(BaseModel):
    days: list[Day]


class FailedTest(BaseModel):
    file_path: str
    test: str = ""
    message: str = ""


class TestRun(BaseModel):
    """The reply of `run_tests`, with the checkout that it is about."""

    workspace: str
    label: str
    project: str = ""
    snapshot: str
    baseline: str = ""
    verdict: Literal["passed", "failed", "inconclusive"]
    reason: str
    regressions: list[FailedTest] = []
    preexisting: list[FailedTest] = []
    flaky: list[FailedTest] = []
    notes: list[str] = []


def _viewer(dispatcher: Dispatcher) -> str | None:
    return None if dispatcher.caller.may(ADMIN) else dispatcher.caller.user


@router.get("")
async def list_verdicts(
    dispatcher: Coder, project: str = "", user: str = "", verdict: str = "", limit: Limit = 25, offset: Offset = 0
) -> Verdicts:
    """Your recent verdicts, latest first. An admin gets everyone's."""
    store, wanted = await dispatcher.recorder.current(), {"project": project, "user": user, "verdict": verdict}
    found = await asyncio.to_thread(store.verdicts, _viewer(dispatcher), wanted, limit, offset)
    return Verdicts(**found, kept=dispatcher.settings.verdict_history)


@router.get("/days")
async def count_verdicts(dispatcher: Coder, days: Annotated[int, Query(ge=1, le=3660)] = 30) -> Days:
    """Counts of your verdicts, for each of the last days that had any. An admin gets everyone's."""
    store = await dispatcher.recorder.current()
    return Days(days=[Day(**row) for row in await asyncio.to_thread(store.days, _viewer(dispatcher), days)])


@router.get("/{name}")
async def show_verdict(name: str, dispatcher: Coder) -> WholeVerdict:
    """One verdict by its id, with its problems and tests."""
    store = await dispatcher.recorder.current()
    return WholeVerdict(**await asyncio.to_thread(store.verdict, _viewer(dispatcher), name))


@router.post("", openapi_extra=taking(TestRun))
async def report_test_run(request: Request, dispatcher: Coder) -> dict[str, str]:
    """Tests run on the user's machine, so the client tells the stack of their verdict."""
    run = await body_as(TestRun, request, _TEST_RUN_BYTES)
    checkout = Checkout.of(dispatcher.caller.user, run)
    dispatcher.recorder.note_verdict(Judgement(checkout, "run_tests", run.model_dump()))
    return {}
