"""`token`: on the stack that this machine is connected to or, with no URL set, in the store that is here."""

import json
import re
import sys
import time
from typing import Protocol

import click

from backstay import Client
from backstay.common.catalog import Json, names_in

from ...output import extensions
from ...output.groups import group
from ...output.options import json_option, open_client

_SECONDS = 30
_UNITS = {"": 1, "K": 10**3, "M": 10**6, "G": 10**9}


class Store(Protocol):
    @property
    def place(self) -> str: ...

    def create(self, user: str, scopes: list[str], rate_limit: int | None, quota: int | None) -> tuple[str, str]:
        """The id and the token. No scopes means all but `admin`."""

    def all(self) -> list[Json]: ...

    def revoke(self, token_id: str) -> None: ...


class LocalStore(Store, Protocol):
    """A stack's module of commands has one, as `TOKENS`. It works while the stack is down."""

    def admin_token(self) -> str: ...


class _RemoteStore:
    def __init__(self, client: Client) -> None:
        self._transport = client.transport
        endpoint = client.transport.locator.current()
        self.place = f"the stack at {endpoint.url if endpoint else ''}"

    def create(self, user: str, scopes: list[str], rate_limit: int | None, quota: int | None) -> tuple[str, str]:
        wanted = {"user": user, "scopes": scopes, "rate_limit": rate_limit, "quota": quota}
        made = self._transport.post("/v1/tokens", wanted, time.monotonic() + _SECONDS)
        return made["id"], made["token"]

    def all(self) -> list[Json]:
        with self._transport.exchange("GET", "/v1/tokens", b"", time.monotonic() + _SECONDS) as pieces:
            return list(json.loads(b"".join(pieces))["tokens"])

    def revoke(self, token_id: str) -> None:
        self._transport.post("/v1/tokens/revoke", {"id": token_id}, time.monotonic() + _SECONDS)


def _local_store() -> LocalStore:
    for module in extensions.modules():
        if "TOKENS" in module:
            store: LocalStore = module["TOKENS"]
            return store
    raise extensions.no_stack()


def _store() -> Store:
    client = open_client()
    return _local_store() if client.transport.locator.embedded else _RemoteStore(client)


def _amount(text: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([KMG]?)B?", text.strip().upper())):
        raise ValueError(f"{text!r} is not an amount; write one such as 600, 500MB or 2GB")
    amount = float(found[1]) * _UNITS[found[2]]
    if 0 < amount < 1:
        raise ValueError(f"{text!r} is less than 1, and 0 means no limit; write 1 or more")
    return min(round(amount), 2**62)


@click.command()
@click.argument("user")
@click.option("--scopes", "--scope", default="", help="Comma-separated. Default: all but admin and metrics.")
@click.option(
    "--rate-limit", type=_amount, metavar="NUMBER", help="Calls a minute; 0 means any. Default: BACKSTAY_RATE_LIMIT."
)
@click.option(
    "--quota", type=_amount, metavar="SIZE", help="Disk, such as 500MB; 0 means any. Default: BACKSTAY_QUOTA_BYTES."
)
def create(user: str, scopes: str, rate_limit: int | None, quota: int | None) -> None:
    """Make a token for a user, and print it, once."""
    store = _store()
    token_id, secret = store.create(user, sorted(names_in(scopes)), rate_limit, quota)
    print(f"Token {token_id} for {user}, on {store.place}; it cannot be shown again:", file=sys.stderr)
    print(secret)


@click.command()
@json_option
def list_tokens(as_json: bool) -> None:
    """List the tokens."""
    store = _store()
    rows = store.all()
    print(f"The tokens of {store.place}:", file=sys.stderr)
    print(
        json.dumps(rows, indent=2) if as_json else "\n".join(map(_line, rows)) or "No tokens besides the admin token."
    )


def _line(row: Json) -> str:
    extras = [f"{name} {row[name]}" for name in ("rate_limit", "quota", "revoked") if row[name] is not None]
    return "  ".join([row["id"], row["created"], row["user"], f"[{row['scopes']}]", *extras])


@click.command()
@click.argument("token_id", metavar="ID")
def revoke(token_id: str) -> None:
    """Revoke a token at once, by its id or by the token itself."""
    store = _store()
    store.revoke(token_id)
    print(f"Revoked, on {store.place}.")


@click.command()
def admin() -> None:
    """Print the admin token of the stack that runs here."""
    store = _local_store()
    if not open_client().transport.locator.embedded:
        print(f"This opens {store.place}, which may not be the one that this machine uses:", file=sys.stderr)
    print(store.admin_token())


token = group(
    "token",
    "Manage the tokens of the stack that this machine uses.",
    {"create": create, "list": list_tokens, "revoke": revoke, "admin": admin},
)
