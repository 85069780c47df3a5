"""`read_symbol`: in the repository, and failing that in the installed package that the name leads to."""

from ...common import api
from ...common.errors import BackstayError, Code
from ...core.caller import Caller
from ...sync.project import folder_at
from ...sync.roots import workspace_root
from .seen import Seen


def read_symbol(client: Caller, arguments: api.ReadSymbolRequest) -> api.ReadSymbolResponse:
    reply = api.READ_SYMBOL.send(client, arguments)
    hashes = reply.pop("file_hashes", {})
    if not arguments.get("dependency"):
        Seen(client, workspace_root(folder_at(client.cwd, arguments.get("repo", "")))).note(hashes)
    notes = [reply.get("note", "")]
    for missing in reply.pop("missing", []):
        outside, reason = (None, "") if arguments.get("dependency") else _from_a_package(client, arguments, missing)
        if outside:
            reply["results"] += outside["results"]
            reply["candidates"] += outside["candidates"]
        notes.append(outside.get("note", "") if outside else reason or missing["reason"])
    note = " ".join(dict.fromkeys(filter(None, notes)))
    if not reply["results"] and not reply["candidates"]:
        raise BackstayError(Code.NOT_FOUND, note)
    return reply | {"note": note} if note else reply


def _from_a_package(
    client: Caller, arguments: api.ReadSymbolRequest, missing: api.MissingSymbol
) -> tuple[api.ReadSymbolResponse | None, str]:
    """The reply; or why there is none, if a package was found."""
    reason = ""
    for name in dict.fromkeys([*missing["origins"], missing["symbol"]]):
        try:
            reply = api.READ_SYMBOL.send(client, arguments | {"symbol": name, "symbols": [], "dependency": name})
        except BackstayError as error:
            if error.code != Code.NOT_FOUND:
                raise
            if name in missing["origins"]:
                reason = reason or f"{missing['symbol']} is imported from outside the repository. {error.message}"
            continue
        if reply["results"]:
            return reply, ""
        reason = reply["missing"][0]["reason"]
    return None, reason
