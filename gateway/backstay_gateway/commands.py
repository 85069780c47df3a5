"""The commands that run and administer a stack. The CLI finds them through an entry point.

It loads this module for every command, so each imports what it needs when it runs.
"""

import argparse
import json
import os
import re
import sys
from typing import Any

from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code

_ALREADY_RUNNING = 3


def register(commands: Any) -> None:
    parser = commands.add_parser("serve", help="run the embedded stack on 127.0.0.1")
    parser.add_argument("--port", type=int, help="default: BACKSTAY_PORT or 7433; 0 picks a free one")
    parser.add_argument("--background", action="store_true", help=argparse.SUPPRESS)
    parser.set_defaults(run=serve)
    commands.add_parser("stop", help="stop the embedded stack").set_defaults(run=stop)
    parser = commands.add_parser("keys", help="make the services' credentials, where missing")
    parser.add_argument("more", nargs="*", metavar="NAME", help="further credentials to make")
    parser.set_defaults(run=make_keys)
    parser = commands.add_parser("move-data", help="copy the embedded stack's SQLite data to PostgreSQL")
    parser.add_argument("url", nargs="?", help="postgresql://...; default: BACKSTAY_DATABASE_URL")
    parser.add_argument("--replace", action="store_true", help="overwrite the data that PostgreSQL has")
    parser.set_defaults(run=move_data)

    verbs = commands.add_parser("token", help="manage the stack's tokens").add_subparsers(metavar="VERB", required=True)
    parser = verbs.add_parser("create", help="make a token and print it, once")
    parser.add_argument("user", help="whom the token belongs to")
    parser.add_argument("--scopes", "--scope", default="", help="comma-separated; default: all but admin")
    parser.add_argument(
        "--rate-limit", type=_amount, help="calls per minute; 0 means any; default: BACKSTAY_RATE_LIMIT"
    )
    parser.add_argument("--quota", type=_amount, help="disk, such as 500MB; 0 means any; default: BACKSTAY_QUOTA_BYTES")
    parser.set_defaults(run=create_token)
    parser = verbs.add_parser("list", help="list the tokens")
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=list_tokens)
    parser = verbs.add_parser("revoke", help="revoke a token at once")
    parser.add_argument("id", help="its id, or the token itself")
    parser.set_defaults(run=revoke_token)
    verbs.add_parser("admin", help="print the admin token").set_defaults(run=show_admin_token)


def _amount(text: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([KMG]?)B?", text.strip().upper())):
        raise argparse.ArgumentTypeError(f"{text!r} is not an amount; write one such as 600, 500MB or 2GB")
    return min(round(float(found[1]) * 1000 ** " KMG".index(found[2] or " ")), 2**62)


def serve(options: argparse.Namespace) -> int:
    from backstay_services.runtime import logs

    from . import supervisor
    from .settings import GatewaySettings

    def on_ready(url: str) -> None:
        token = "BACKSTAY_TOKEN" if os.environ.get("BACKSTAY_TOKEN") else home() / "token"
        print(
            f"Backstay is serving at {url} (API: {url}/docs, token: {token}).\n"
            f"Connect an agent from another terminal:\n  {sys.argv[0]} connect hermes    # or claude, or codex",
            flush=True,
        )

    logs.configure("supervisor")
    port = GatewaySettings.load().port if options.port is None else options.port
    try:
        supervisor.run(port, any_port=options.background, on_ready=on_ready)
    except BackstayError as error:
        if error.code != Code.CONFLICT:
            raise
        print(error.message, file=sys.stderr)
        return _ALREADY_RUNNING
    return 0


def stop(options: argparse.Namespace) -> None:
    from . import supervisor

    print("Stopped." if supervisor.stop() else "No embedded stack is running.")


def make_keys(options: argparse.Namespace) -> None:
    from backstay_services.runtime.settings import ensure_service_key, service_names

    from .callers import METRICS

    for name in (*service_names(), METRICS, *options.more):
        ensure_service_key(name)


def move_data(options: argparse.Namespace) -> None:
    """The SQLite files stay as they are, so going back is a matter of unsetting the URL."""
    from backstay_services.runtime.database import open_postgresql
    from backstay_services.runtime.settings import RuntimeSettings, sqlite_file
    from backstay_services.runtime.transfer import Data

    from . import data, supervisor

    url = options.url or RuntimeSettings.load().database_url
    found = [Data(owner, package) for owner, package in data.owners().items() if sqlite_file(owner).exists()]
    if not found:
        advice = "For a stack in containers, use `backstay backup`, set the URL, then `backstay restore`."
        raise BackstayError(Code.NOT_FOUND, f"There is no data in {home()}. {advice}")
    with supervisor.kept_stopped():
        for each in found:
            with each.file(sqlite_file(each.owner)) as source:
                rows = each.copy(source, open_postgresql(url, each.owner, each.migrations), replace=options.replace)
            print(f"Copied {each.owner}: {rows:,} rows.")
    print("Start the stack with BACKSTAY_DATABASE_URL set to that URL.")


def create_token(options: argparse.Namespace) -> None:
    from backstay.common.catalog import names_in

    from .callers import tool_scopes
    from .tokens import Tokens

    scopes = names_in(options.scopes) or tool_scopes()
    token_id, secret = Tokens().create(options.user, scopes, options.rate_limit, options.quota)
    print(
        f"Token {token_id} for {options.user}, on the stack that runs here; it cannot be shown again:", file=sys.stderr
    )
    print(secret)


def list_tokens(options: argparse.Namespace) -> None:
    from .tokens import Tokens

    tokens = Tokens().all()
    lines = [
        f"{t['id']}  {t['created']}  {t['user']}  [{t['scopes']}]"
        + "".join(f"  {name} {t[name]}" for name in ("rate_limit", "quota", "revoked") if t[name] is not None)
        for t in tokens
    ]
    print(json.dumps(tokens, indent=2) if options.json else "\n".join(lines) or "No tokens besides the admin token.")


def revoke_token(options: argparse.Namespace) -> None:
    from .tokens import Tokens

    Tokens().revoke(options.id)
    print("Revoked.")


def show_admin_token(options: argparse.Namespace) -> None:
    from .callers import admin_token

    print(admin_token())
