"""The commands that run and administer a stack. The CLI finds them through an entry point.

It loads this module for `--help` too, so each command imports what it needs when it runs.
"""

import os
import sys

import click

from backstay.common.catalog import Json
from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code

_ALREADY_RUNNING = 3


def _require_posix() -> None:
    if sys.platform == "win32":
        advice = "Run it under WSL or in Docker, then `backstay connect --url URL --token TOKEN`."
        raise BackstayError(Code.FAILED_PRECONDITION, f"The embedded stack needs Linux or macOS. {advice}")


@click.command()
@click.option("--port", type=int, help="Default: BACKSTAY_PORT or 7433; 0 picks a free one.")
@click.option("--background", is_flag=True, hidden=True)
def serve(port: int | None, background: bool) -> int:
    """Run the embedded stack on 127.0.0.1."""
    _require_posix()
    from backstay_services.runtime import logs

    from . import supervisor
    from .settings import GatewaySettings

    def on_ready(url: str) -> None:
        token = "BACKSTAY_TOKEN" if os.environ.get("BACKSTAY_TOKEN") else home() / "token"
        print(
            f"Backstay is serving at {url} (API: {url}/docs, token: {token}).\n"
            f"Connect an agent from another terminal:\n  {sys.argv[0]} connect hermes    # or claude, or codex\n"
            f"Or open the console:\n  {sys.argv[0]} open",
            flush=True,
        )

    logs.configure("supervisor")
    port = GatewaySettings.load().port if port is None else port
    try:
        supervisor.run(port, any_port=background, on_ready=on_ready)
    except BackstayError as error:
        if error.code != Code.CONFLICT:
            raise
        print(error.message, file=sys.stderr)
        return _ALREADY_RUNNING
    return 0


@click.command()
def stop() -> None:
    """Stop the embedded stack."""
    _require_posix()
    from . import supervisor

    print("Stopped." if supervisor.stop() else "No embedded stack is running.")


@click.command("keys")
@click.argument("more", nargs=-1, metavar="[NAME]...")
def make_keys(more: tuple[str, ...]) -> None:
    """Make the services' credentials where they are missing, and one for each NAME."""
    from backstay_services.runtime.settings import ensure_service_key, service_names

    from .callers import METRICS

    for name in (*service_names(), METRICS, *more):
        ensure_service_key(name)


@click.command("move-data")
@click.argument("url", required=False)
@click.option("--replace", is_flag=True, help="Overwrite the data that PostgreSQL has.")
def move_data(url: str | None, replace: bool) -> None:
    """Copy the embedded stack's SQLite data to PostgreSQL.

    URL starts with postgresql://, and is BACKSTAY_DATABASE_URL by default.
    """
    # The SQLite files stay as they are, so going back is a matter of unsetting the URL.
    from backstay_services.runtime.database import open_postgresql
    from backstay_services.runtime.settings import RuntimeSettings, sqlite_file
    from backstay_services.runtime.transfer import Data

    from . import data, supervisor

    url = url or RuntimeSettings.load().database_url
    found = [Data(owner, package) for owner, package in data.owners().items() if sqlite_file(owner).exists()]
    if not found:
        advice = "For a stack in containers, use `backstay backup`, set the URL, then `backstay restore`."
        raise BackstayError(Code.NOT_FOUND, f"There is no data in {home()}. {advice}")
    with supervisor.kept_stopped():
        for each in found:
            with each.file(sqlite_file(each.owner)) as source:
                rows = each.copy(source, open_postgresql(url, each.owner, each.migrations), replace=replace)
            print(f"Copied {each.owner}: {rows:,} rows.")
    print("Start the stack with BACKSTAY_DATABASE_URL set to that URL.")


class _LocalTokens:
    """What `backstay token` acts on when no gateway's URL is set."""

    @property
    def place(self) -> str:
        return f"the stack that runs here ({home()})"

    def create(self, user: str, scopes: list[str], rate_limit: int | None, quota: int | None) -> tuple[str, str]:
        from .callers import tool_scopes
        from .tokens import Tokens

        return Tokens().create(user, set(scopes) or tool_scopes(), rate_limit, quota)

    def all(self) -> list[Json]:
        from .tokens import Tokens

        return Tokens().all()

    def revoke(self, token_id: str) -> None:
        from .tokens import Tokens

        Tokens().revoke(token_id)

    def admin_token(self) -> str:
        from .callers import admin_token

        return admin_token()


COMMANDS = [serve, stop, make_keys, move_data]
TOKENS = _LocalTokens()
