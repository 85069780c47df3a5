"""Typed effects, tagged errors, services and structured concurrency, on threads. See docs/reference/effect.md."""

from .container import Container
from .core import Effect
from .errors import CycleError, Defect, Interrupted, NotFoundError, TaggedError, Timeout, ValidationError
from .fibers import Fiber, Scope, checkpoint, embedded, on_interrupt, sleep

__all__ = [
    "Container",
    "CycleError",
    "Defect",
    "Effect",
    "Fiber",
    "Interrupted",
    "NotFoundError",
    "Scope",
    "TaggedError",
    "Timeout",
    "ValidationError",
    "checkpoint",
    "embedded",
    "on_interrupt",
    "sleep",
]
