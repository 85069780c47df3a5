"""`connect` and `disconnect`: set a host up to use Backstay, or undo that."""

import argparse
import os
from typing import Any

from backstay import BackstayError
from backstay.common.environment import home
from backstay.common.settings import ClientSettings
from backstay.core.endpoint import save_connection, saved_connection

from ...client import Client
from ...doctor import rivals
from ...hosts import HOSTS
from ...hosts.changes import Change, apply_all, executable

_CHECK_SECONDS = 10


def register(commands: Any) -> None:
    for name, text, run in (
        ("connect", "set up a host to use Backstay", connect),
        ("disconnect", "undo that", disconnect),
    ):
        parser = commands.add_parser(name, help=text)
        parser.add_argument("host", choices=HOSTS)
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")
        parser.set_defaults(run=run)
    parser = commands.choices["connect"]
    parser.add_argument("--url", help="a remote gateway, or `embedded` to go back to the local stack")
    parser.add_argument("--token", help="that gateway's token; default: BACKSTAY_TOKEN")
    parser.add_argument(
        "--allow-http", action="store_true", help="accept plain HTTP to it, on a network that you trust"
    )


def connect(options: argparse.Namespace) -> None:
    changes, connection = HOSTS[options.host].connect(), _connection(options)
    is_move = connection.get("url") != saved_connection(home()).get("url")
    if not options.dry_run:
        save_connection(connection)
    _apply(changes, options.dry_run)
    if options.dry_run:
        return
    print(f"Connected {options.host} to {connection.get('url', 'the embedded stack')}. Restart it to load Backstay.")
    if is_move and "url" in connection:
        print("Every host on this machine uses that stack now; `--url embedded` goes back to the local one.")
    for finding in rivals.in_host(options.host):
        print(f"Warning: {finding.message}")
    if "url" in connection:
        try:
            Client(connection["url"], connection.get("token")).call("backstay_status", timeout=_CHECK_SECONDS)
        except BackstayError as error:
            print(f"Warning: {error.message}")


def disconnect(options: argparse.Namespace) -> None:
    _apply(HOSTS[options.host].disconnect(), options.dry_run)


def _connection(options: argparse.Namespace) -> dict[str, str]:
    """Hosts start without the shell's variables, so the gateway and its token are kept in the home."""
    saved = saved_connection(home())
    url = (options.url or os.environ.get("BACKSTAY_URL") or saved.get("url", "")).rstrip("/")
    if url in ("", "embedded"):
        return {"executable": executable()}
    if not url.startswith(("http://", "https://")):
        raise BackstayError(
            "invalid_argument", f"{url!r} is not a gateway's URL; it must start with http:// or https://."
        )
    earlier = saved if url == saved.get("url") else {}
    token = options.token or os.environ.get("BACKSTAY_TOKEN") or earlier.get("token", "")
    allows_http = options.allow_http or ClientSettings.load().allow_http or earlier.get("allow_http")
    return {"executable": executable(), "url": url, "token": token.strip()} | (
        {"allow_http": "1"} if allows_http else {}
    )


def _apply(changes: list[Change], dry_run: bool) -> None:
    needed = apply_all(changes, dry_run=dry_run)
    for change in needed:
        print(f"{'Would ' + change.verb if dry_run else change.verb.capitalize()} {change.path}")
    if not needed:
        print("Nothing to change.")
