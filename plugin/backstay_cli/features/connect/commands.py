"""`connect` and `disconnect`: set a host up to use Backstay, or undo that."""

import os

import click

from backstay import BackstayError
from backstay.common import api
from backstay.common.environment import home
from backstay.common.errors import Code
from backstay.common.settings import ClientSettings
from backstay.core.endpoint import Locator, save_connection, saved_connection
from backstay.core.transport import Transport

from ...client import Client
from ...files.changes import Change, about_copies, apply_all
from ...hosts import HOSTS
from ...hosts.installation import executable
from ...output.options import dry_run_option

_CHECK_SECONDS = 10


@click.command()
@click.argument("host", type=click.Choice(HOSTS, case_sensitive=False), required=False)
@click.option("--url", help="A remote stack's gateway, or `embedded` to go back to the local stack.")
@click.option("--token", help="That gateway's token. Default: BACKSTAY_TOKEN.")
@click.option("--allow-http", is_flag=True, help="Accept plain HTTP to it, on a network that you trust.")
@dry_run_option
def connect(host: str | None, url: str | None, token: str | None, allow_http: bool, dry_run: bool) -> None:
    """Set up a coding agent to use Backstay.

    With no name, each one that is installed is set up. Your own settings stay as they are, and a
    copy of each file that is edited is kept.
    """
    connection = _connection(url, token, allow_http)
    if token and "url" not in connection:
        raise BackstayError(
            Code.INVALID_ARGUMENT, "--token is for a remote stack, so nothing was changed. Give its --url too."
        )
    # Before the edits are planned, as the host may write its files while this waits.
    trouble = _try_out(connection) if "url" in connection and not dry_run else ""
    names = [host] if host else _installed()
    changes = [change for name in names for change in HOSTS[name].connect()]
    is_move = connection.get("url") != saved_connection(home()).get("url")
    _apply(changes, dry_run)
    if dry_run:
        return
    save_connection(connection)
    stack = connection.get("url", "the embedded stack")
    print(f"Connected {', '.join(names)} to {stack}. Restart {'them' if names[1:] else 'it'} to load Backstay.")
    if is_move and "url" in connection:
        print("Every host on this machine uses that stack now; `--url embedded` goes back to the local one.")
    for finding in (finding for name in names for finding in HOSTS[name].warnings()):
        print(f"Warning: {finding.message}")
    if trouble:
        print(f"Warning: {trouble}")


@click.command()
@click.argument("host", type=click.Choice(HOSTS))
@dry_run_option
def disconnect(host: str, dry_run: bool) -> None:
    """Take Backstay out of a coding agent again."""
    _apply(HOSTS[host].disconnect(), dry_run)


def _installed() -> list[str]:
    if names := [name for name, host in HOSTS.items() if host.is_installed()]:
        return names
    raise BackstayError(Code.NOT_FOUND, f"No coding agent was found here. Install one, or name it: {', '.join(HOSTS)}.")


def _try_out(connection: dict[str, str]) -> str:
    """A token that the gateway rejects is an error. Any other trouble may pass, and is returned."""
    locator = Locator(connection["url"], connection["token"], ClientSettings.load())
    locator.allows_http = "allow_http" in connection
    try:
        with Client(transport=Transport(locator)) as client:
            api.BACKSTAY_STATUS.call(client, timeout=_CHECK_SECONDS)
    except BackstayError as error:
        if error.code != Code.UNAUTHENTICATED:
            return error.message
        advice = "Give --token one that the stack's admin made with `backstay token create USER`."
        cause = "does not accept that token" if connection["token"] else "needs a token"
        raise BackstayError(error.code, f"{connection['url']} {cause}, so nothing was changed. {advice}") from None
    return ""


def _connection(url: str | None, token: str | None, allow_http: bool) -> dict[str, str]:
    """Hosts start without the shell's variables, so the gateway and its token are kept in the home."""
    saved = saved_connection(home())
    url = (url or os.environ.get("BACKSTAY_URL") or saved.get("url", "")).rstrip("/")
    if url in ("", "embedded"):
        return {"executable": executable()}
    if not url.startswith(("http://", "https://")):
        raise BackstayError(
            Code.INVALID_ARGUMENT, f"{url!r} is not a gateway's URL; it must start with http:// or https://."
        )
    earlier = saved if url == saved.get("url") else {}
    token = token or os.environ.get("BACKSTAY_TOKEN") or earlier.get("token", "")
    allows_http = allow_http or ClientSettings.load().allow_http or earlier.get("allow_http")
    connection = {"executable": executable(), "url": url, "token": token.strip()}
    if allows_http:
        connection["allow_http"] = "1"
    return connection


def _apply(changes: list[Change], dry_run: bool) -> None:
    needed = apply_all(changes, dry_run=dry_run)
    for change in needed:
        print(f"{'Would ' + change.verb if dry_run else change.verb.capitalize()} {change.path}")
    if not dry_run and (copies := about_copies(needed)):
        print(copies)
    if not needed:
        print("Nothing to change.")
