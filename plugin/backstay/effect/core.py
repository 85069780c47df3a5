"""An effect is work that has not begun: it gives a `T` or fails with an `E`, each time that it is run."""

from collections.abc import Callable
from typing import Generic, Never, TypeVar

from .errors import Defect, Interrupted, TaggedError, Timeout
from .fibers import Scope, checkpoint, detached, sleep

T = TypeVar("T", covariant=True)
E = TypeVar("E", bound=TaggedError, covariant=True)
U = TypeVar("U")
F = TypeVar("F", bound=TaggedError)
Caught = TypeVar("Caught", bound=TaggedError)


class Effect(Generic[T, E]):
    def __init__(self, work: Callable[[], T]) -> None:
        """`work` is brief, or heeds interruption through `checkpoint` or `on_interrupt`. For any other, `attempt`."""
        self._work = work

    @staticmethod
    def succeed(value: U) -> "Effect[U, Never]":
        return Effect(lambda: value)

    @staticmethod
    def fail(error: F) -> "Effect[Never, F]":
        def work() -> Never:
            raise error

        return Effect(work)

    @staticmethod
    def attempt(work: Callable[[], U]) -> "Effect[U, TaggedError]":
        """For a blocking call. When its fiber is interrupted, the call is left to end by itself."""
        return Effect(lambda: detached(work))

    def run(self) -> T:
        """Return the value, or raise a TaggedError: any other exception becomes a Defect."""
        checkpoint()
        try:
            return self._work()
        except TaggedError:
            raise
        except Exception as exception:
            raise Defect.of(exception) from exception

    __call__ = run

    def map(self, change: Callable[[T], U]) -> "Effect[U, E]":
        return Effect(lambda: change(self.run()))

    def flat_map(self, then: Callable[[T], "Effect[U, F]"]) -> "Effect[U, E | F]":
        return Effect(lambda: then(self.run()).run())

    def catch(self, kind: type[Caught], recover: Callable[[Caught], "Effect[U, F]"]) -> "Effect[T | U, E | F]":
        """A cancelled fiber cannot recover."""

        def work() -> T | U:
            try:
                return self.run()
            except kind as error:
                checkpoint()
                return recover(error).run()

        return Effect(work)

    def retry(
        self, times: int, delay: float = 1.0, max_delay: float = 30.0, when: Callable[[TaggedError], bool] = bool
    ) -> "Effect[T, E]":
        """Try up to `times` more, after a delay that doubles, while `when` accepts the error."""

        def work() -> T:
            pause = delay
            for _ in range(times):
                try:
                    return self.run()
                except TaggedError as error:
                    if isinstance(error, Interrupted) or not when(error):
                        raise
                sleep(pause := min(pause, max_delay))
                pause *= 2
            return self.run()

        return Effect(work)

    def timeout(self, seconds: float) -> "Effect[T, E | Timeout]":
        """Interrupt it after that time. Work that completes all the same keeps its outcome."""

        def work() -> T:
            with Scope() as scope:
                fiber = scope.fork(self)
                is_late = not fiber.wait(seconds)
            if is_late and fiber.status == "cancelled":
                raise Timeout(f"Not done after {seconds:g} s.", seconds=seconds)
            return fiber.join()

        return Effect(work)
