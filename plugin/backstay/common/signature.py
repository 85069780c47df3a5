"""A tool's name with the types of its arguments and reply, so that the type checker sees both ends of a call."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, Protocol, TypeVar, cast

Arguments = TypeVar("Arguments", bound=Mapping[str, object])
Reply = TypeVar("Reply", bound=Mapping[str, object])


class Calls(Protocol):
    def call(self, name: str, arguments: Mapping[str, Any] | None = None, *, timeout: float | None = None) -> Any: ...

    def send(self, name: str, arguments: Mapping[str, Any], *, wait: float = 0) -> Any: ...


Client = TypeVar("Client", bound=Calls)


class Signature(Generic[Arguments, Reply]):
    """`api` has one for each tool, as in `api.RECALL.call(client, {"query": "why Redis?"})["answer"]`."""

    def __init__(self, name: str) -> None:
        self.name = name

    def call(self, client: Calls, arguments: Arguments | None = None, *, timeout: float | None = None) -> Reply:
        return cast(Reply, client.call(self.name, arguments, timeout=timeout))

    def send(self, client: Calls, arguments: Arguments, *, wait: float = 0) -> Reply:
        return cast(Reply, client.send(self.name, arguments, wait=wait))

    def answered_by(self, function: Callable[[Client, Arguments], Reply]) -> tuple[str, Callable[[Client, Any], Any]]:
        """A row of a table of local tools."""
        return self.name, function
