"""Hermes's plugin context, as far as Backstay uses it. Only a type checker imports this module."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ..common.catalog import Json

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


class Completion(Protocol):
    text: str


class MainModel(Protocol):
    def complete(self, messages: list[Json]) -> Completion: ...


class Context(Protocol):
    """Every Hermes has the first three members. Look for any other before using it."""

    def register_tool(self, name: str, toolset: str, schema: Json, handler: Callable[..., str]) -> object: ...

    def register_hook(self, name: str, callback: Callable[..., object]) -> object: ...

    def register_command(
        self, name: str, handler: Callable[[str], str], *, description: str, args_hint: str
    ) -> object: ...

    def register_middleware(self, kind: str, callback: Callable[..., object]) -> object: ...

    def register_cli_command(
        self, name: str, help: str, set_up: Callable[["ArgumentParser"], None], handler: Callable[["Namespace"], None]
    ) -> object: ...

    def register_auxiliary_task(self, key: str, *, display_name: str, description: str) -> object: ...

    def register_skill(self, name: str, path: Path) -> object: ...

    def register_web_search_provider(self, provider: object) -> object: ...

    def dispatch_tool(self, name: str, arguments: Json, **ids: str | None) -> str: ...

    def get_config(self, key: str) -> Any:
        """One of this plugin's own settings. Hermes 0.19 lacks it."""

    @property
    def llm(self) -> MainModel: ...
