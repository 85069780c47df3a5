"""`backstay.effect` by itself."""

import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backstay.effect import (
    Container,
    CycleError,
    Defect,
    Effect,
    Interrupted,
    NotFoundError,
    Scope,
    TaggedError,
    Timeout,
    ValidationError,
    on_interrupt,
    sleep,
)

FOREVER = 1e6
VALUES = st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3), max_leaves=5)


class OutOfStock(TaggedError):
    def __init__(self, item):
        super().__init__(f"No {item}.", item=item)


def test_nothing_runs_until_asked_and_a_failure_skips_the_rest():
    seen = []
    effect = Effect.attempt(lambda: seen.append(1) or 20).map(lambda n: n + 1).flat_map(lambda n: Effect.succeed(n * 2))
    assert seen == []
    assert (effect.run(), effect.run(), seen) == (42, 42, [1, 1])
    failing = Effect.fail(OutOfStock("tea")).map(seen.append)
    assert failing.catch(OutOfStock, lambda error: Effect.succeed(error.fields["item"])).run() == "tea"
    with pytest.raises(OutOfStock):
        failing.catch(Timeout, Effect.succeed).run()
    assert seen == [1, 1]


def test_an_unexpected_exception_is_a_defect():
    with pytest.raises(Defect) as caught:
        Effect.succeed(0).map(lambda n: 1 / n).run()
    assert caught.value.to_json() == {"_tag": "Defect", "message": "division by zero", "exception": "ZeroDivisionError"}


@pytest.mark.parametrize(("times", "accepted", "tries"), [(0, True, 1), (2, True, 3), (5, True, 4), (5, False, 1)])
def test_retry_stops_at_success_at_its_limit_or_at_an_error_it_is_not_for(times, accepted, tries):
    made = []

    def flaky():
        made.append(1)
        if len(made) < 4:
            raise OutOfStock("tea")
        return "served"

    outcome = Effect(flaky).retry(times, delay=0, when=lambda _: accepted).catch(OutOfStock, Effect.succeed).run()
    assert (len(made), outcome == "served") == (tries, tries == 4)


def test_a_timeout_stops_the_work_and_neither_catch_nor_retry_revives_it():
    stopped, tries = threading.Event(), []

    def work():
        tries.append(1)
        with on_interrupt(stopped.set):
            stopped.wait()
        sleep(FOREVER)

    with pytest.raises(Timeout):
        Effect(work).retry(3, delay=0).catch(TaggedError, Effect.succeed).timeout(0.05).run()
    assert len(tries) == stopped.is_set()


def test_a_timeout_leaves_behind_a_call_that_cannot_be_stopped():
    release = threading.Event()
    with pytest.raises(Timeout):
        Effect.attempt(release.wait).timeout(0.01).run()
    release.set()


def test_fibers_run_at_once_and_leaving_a_scope_cancels_them_and_their_children():
    meeting, children = threading.Barrier(3), []

    def parent():
        with Scope() as inner:
            children.append(inner.fork(lambda: sleep(FOREVER)))
            meeting.wait()
            children[0].join()

    with Scope() as scope:
        brief, endless = scope.fork(Effect(meeting.wait).map(lambda _: "met")), scope.fork(parent)
        meeting.wait()
        assert brief.join() == "met"
        with pytest.raises(Timeout):
            endless.join(0)
    assert [fiber.status for fiber in (brief, endless, *children)] == ["succeeded", "cancelled", "cancelled"]
    with pytest.raises(Interrupted):
        scope.fork(print)


@given(st.sampled_from(["OutOfStock", "Timeout", "FromElsewhere"]), st.text(), st.dictionaries(st.text(), VALUES))
def test_an_error_comes_back_from_json_as_it_went_in(tag, message, fields):
    data = fields | {"_tag": tag, "message": message}
    error = TaggedError.from_json(json.loads(json.dumps(data)))
    assert (error.to_json(), type(error)) == (
        data,
        {"OutOfStock": OutOfStock, "Timeout": Timeout}.get(tag, TaggedError),
    )


def test_what_is_no_error_is_refused():
    with pytest.raises(ValidationError):
        TaggedError.from_json({"message": "untagged"})


def test_a_service_is_built_once_and_again_when_what_it_needs_is_replaced():
    services = Container()
    services.register("api", lambda db: [db], ["db"])
    with pytest.raises(NotFoundError, match="db"):
        services.resolve("api")
    services.register("db", lambda: "sqlite")
    assert services.resolve("api") is services.resolve("api")
    services.register("db", lambda: "postgres")
    assert services.resolve("api") == ["postgres"]


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.lists(st.sampled_from("abcde"), max_size=2)), max_size=12))
def test_the_container_never_holds_a_cycle_and_refuses_only_real_ones(registrations):
    services = Container()
    for name, deps in [(name, []) for name in "abcde"] + registrations:
        before = dict(services.dependencies)
        try:
            services.register(name, list, deps)
        except CycleError as error:
            cycle, graph = error.fields["cycle"], before | {name: deps}
            assert all(cycle[at + 1] in graph[cycle[at]] for at in range(len(cycle) - 1))
            assert (cycle[0], services.dependencies) == (cycle[-1], before)
    for name in "abcde":
        order = services.order(name)
        assert all(set(services.dependencies[other]) <= set(order[:at]) for at, other in enumerate(order))
