"""The one guard around every hook and middleware: a fault of ours is logged once, and the turn goes on without us."""

import functools
from collections.abc import Callable
from typing import Any

Callback = Callable[..., Any]
_logged: set[tuple[str, type]] = set()


def log_once(place: str, error: Exception) -> None:
    if (place, type(error)) not in _logged:
        _logged.add((place, type(error)))
        import logging

        logging.getLogger(__name__).warning("Backstay's %s failed and was skipped", place, exc_info=error)


def guarded(place: str, callback: Callback) -> Callback:
    """For a callback whose None changes nothing."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return callback(*arguments, **keywords)
        except Exception as error:
            return log_once(place, error)

    return call


def _guarded_wrapper(place: str, payload: str, callback: Callback) -> Callback:
    """For middleware around a call, which must be made exactly once, and whose own errors are not ours."""

    def call(next_call: Callback, **keywords: Any) -> Any:
        results: list[Any] = []
        failures: list[Exception] = []

        def proceed(given: Any) -> Any:
            try:
                results.append(next_call(given))
            except Exception as error:
                failures.append(error)
                raise
            return results[0]

        try:
            return callback(next_call=proceed, **keywords)
        except Exception as error:
            if error not in failures:
                log_once(place, error)
        if failures:
            raise failures[0]
        return results[0] if results else next_call(keywords[payload])

    return call


def _register(register: Callback, kind: str, callback: Callback) -> None:
    function = getattr(callback, "func", callback)
    place = f"{kind} ({function.__module__.rpartition('.')[2]}.{getattr(function, '__name__', 'callback')})"
    payload = {"tool_execution": "args", "llm_execution": "request"}.get(kind)
    register(kind, _guarded_wrapper(place, payload, callback) if payload else guarded(place, callback))


class GuardedContext:
    """Hermes's plugin context, with exactly the members that it has."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._context, name)
        return functools.partial(_register, member) if name in ("register_hook", "register_middleware") else member
