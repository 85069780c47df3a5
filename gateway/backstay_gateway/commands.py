"""The commands that run and administer a stack. The CLI finds them through an entry point.

It loads this module for every command, so each imports what it needs when it runs.
"""

import argparse
import json
import os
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
    commands.add_parser("keys", help="make the services' credentials, where missing").set_defaults(run=make_keys)

    verbs = commands.add_parser("token", help="manage the stack's tokens").add_subparsers(metavar="VERB", required=True)
    parser = verbs.add_parser("create", help="make a token and print it, once")
    parser.add_argument("user", help="whom the token belongs to")
    parser.add_argument("--scopes", "--scope", default="", help="comma-separated; default: all but admin")
    parser.set_defaults(run=create_token)
    parser = verbs.add_parser("list", help="list the tokens")
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=list_tokens)
    parser = verbs.add_parser("revoke", help="revoke a token at once")
    parser.add_argument("id", help="its id, or the token itself")
    parser.set_defaults(run=revoke_token)
    verbs.add_parser("admin", help="print the admin token").set_defaults(run=show_admin_token)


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

    for service in service_names():
        ensure_service_key(service)


def create_token(options: argparse.Namespace) -> None:
    from backstay.common.catalog import names_in

    from .callers import tool_scopes
    from .tokens import Tokens

    token_id, secret = Tokens().create(options.user, names_in(options.scopes) or tool_scopes())
    print(f"Token {token_id} for {options.user}; it cannot be shown again:", file=sys.stderr)
    print(secret)


def list_tokens(options: argparse.Namespace) -> None:
    from .tokens import Tokens

    tokens = Tokens().all()
    lines = [
        f"{t['id']}  {t['created']}  {t['user']}  [{t['scopes']}]{'  revoked' * bool(t['revoked'])}" for t in tokens
    ]
    print(json.dumps(tokens, indent=2) if options.json else "\n".join(lines) or "No tokens besides the admin token.")


def revoke_token(options: argparse.Namespace) -> None:
    from .tokens import Tokens

    Tokens().revoke(options.id)
    print("Revoked.")


def show_admin_token(options: argparse.Namespace) -> None:
    from .callers import admin_token

    print(admin_token())
