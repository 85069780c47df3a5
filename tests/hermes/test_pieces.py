"""What the real Hermes cannot be made to show: each fault of a middleware, each provider's format, each width."""

import itertools
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from backstay.hermes.extras.anchor import narrowed
from backstay.hermes.extras.bar import Readings, extended
from backstay.hermes.guard import GuardedContext

numbers = itertools.count()


def registered(kind, callback):
    callbacks = []
    callback.__name__ += str(next(numbers))
    GuardedContext(SimpleNamespace(register_middleware=lambda _, f: callbacks.append(f))).register_middleware(
        kind, callback
    )
    return callbacks[0]


@pytest.mark.parametrize("calls_first", [False, True])
def test_a_faulty_middleware_is_logged_once_and_the_tool_runs_once(calls_first, caplog):
    def faulty(args, next_call, **_):
        raise KeyError(next_call(args) if calls_first else "")

    runs, middleware = [], registered("tool_execution", faulty)
    assert [middleware(args=n, next_call=lambda args: runs.append(args) or "ran") for n in (1, 2)] == ["ran"] * 2
    assert (runs, len(caplog.records)) == ([1, 2], 1)


def test_an_error_of_the_wrapped_call_passes_through_unlogged(caplog):
    middleware = registered("llm_execution", lambda request, next_call: next_call(request))
    with pytest.raises(ZeroDivisionError):
        middleware(request=0, next_call=lambda request: 1 / request)
    assert not caplog.records


def test_a_faulty_hook_changes_nothing_and_the_context_gains_no_members(caplog):
    hooks = {}
    context = GuardedContext(SimpleNamespace(register_hook=hooks.__setitem__))
    context.register_hook("pre_tool_call", lambda **_: 1 / 0)
    assert ([hooks["pre_tool_call"](tool_name="x") for _ in range(2)], len(caplog.records)) == ([None, None], 1)
    assert not hasattr(context, "register_middleware")


@pytest.mark.parametrize(
    "request_with",
    [
        lambda names: {"tools": [{"type": "function", "function": {"name": name}} for name in names]},
        lambda names: {"tools": [{"type": "function", "name": name} for name in names]},
        lambda names: {"tools": [{"name": f"mcp__{name}"} for name in names]},
        lambda names: {"toolConfig": {"tools": [{"toolSpec": {"name": name}} for name in names]}},
    ],
)
def test_anchoring_narrows_each_providers_format_but_never_to_nothing(request_with):
    assert narrowed(request_with(["todo", "patch", "recall", "terminal"])) == request_with(["patch", "terminal"])
    assert narrowed(request_with(["todo"])) == request_with(["todo"])


@given(
    st.integers(10, 250),
    st.integers(5, 90),
    st.builds(
        Readings,
        st.lists(st.sampled_from(["LSP", "Graph", "Memory", "Omni"])).map(Counter),
        st.floats(0, 5000),
        st.booleans(),
        down=st.sampled_from([None, [], ["lsp", "search"]]),
        tokens_saved=st.integers(-100, 10**9),
    ),
)
def test_the_bar_never_overflows_or_hides_hermes_own_and_a_fault_shows_if_anything_can(width, taken, readings):
    own = [("", "x" * min(taken, width))]
    fragments = extended(own, readings, width, cell_len)
    text = "".join(text for _, text in fragments)
    assert (fragments[:1], cell_len(text) <= width) == (own, True)
    assert ("✗" in text) == bool(readings.down and width - taken > 4)
