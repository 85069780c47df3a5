"""Pieces that the user turns on: for good in Hermes's config.yaml, or until this Hermes exits."""

import subprocess
from typing import TYPE_CHECKING

from ...common.errors import BackstayError, Code
from ...common.hermes import hermes_home
from .. import internals
from ..support import why_off

if TYPE_CHECKING:
    from ...client import Client
    from ..context import Context

# Where Hermes keeps a plugin's own settings.
PLACE = ("plugins", "entries", "backstay", "settings")
# The MoA preset that `backstay moa install` writes for the advisor.
PRESET = "max-think-def-output"
_SAVE_SECONDS = 60


class Switch:
    def __init__(self, name: str) -> None:
        # Its key in the settings, and its command in the CLI.
        self.name = name
        self.for_session: bool | None = None

    def _is_saved_on(self, ctx: "Context") -> bool:
        value = ctx.get_config(self.name) if hasattr(ctx, "get_config") else _from_config_file(self.name)
        return str(value).lower() in ("true", "on", "yes", "1")

    def is_on(self, ctx: "Context") -> bool:
        return self._is_saved_on(ctx) if self.for_session is None else self.for_session

    def turn(self, client: "Client", on: bool, flags: list[str]) -> None:
        """With neither `--session` nor `--global`, both."""
        if unknown := set(flags) - {"--session", "--global"}:
            raise BackstayError(Code.INVALID_ARGUMENT, f"{min(unknown)} is no option; use --session, --global or none.")
        if set(flags) != {"--session"}:
            self._save(client, on)
        self.for_session = None if set(flags) == {"--global"} else on

    def _save(self, client: "Client", on: bool) -> None:
        """The command line does it, as it can edit YAML without losing comments."""
        from ...core.command_line import command

        executable, environment = command(client.transport.locator)
        done = subprocess.run(
            [executable, self.name, "enable" if on else "disable"],
            env=environment | {"HERMES_HOME": str(hermes_home())},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SAVE_SECONDS,
        )
        if done.returncode:
            raise BackstayError(Code.FAILED_PRECONDITION, done.stderr.decode(errors="replace").strip()[-500:])

    def describe(self, ctx: "Context") -> str:
        states = {True: "on", False: "off", None: "not set"}
        return (
            f"{states[self.is_on(ctx)]} (global: {states[self._is_saved_on(ctx)]}; session: {states[self.for_session]})"
        )


def _from_config_file(name: str) -> object:
    if why_off("saved switches"):
        return None
    value = internals.LOAD_CONFIG()
    for key in (*PLACE, name):
        value = value.get(key) if isinstance(value, dict) else None
    return value


ANCHORED = Switch("anchored")
ADVISOR = Switch("moa")
