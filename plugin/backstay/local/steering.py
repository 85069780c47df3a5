"""`anchored_status` and `planning_trigger`. Only the host can answer them."""

from typing import TYPE_CHECKING

from ..common.catalog import Json

if TYPE_CHECKING:
    from ..client import Client


def anchoring(client: "Client", arguments: Json) -> Json:
    return client.host.anchoring()


def advise(client: "Client", arguments: Json) -> Json:
    return client.host.advise(arguments.get("focus", ""), arguments.get("preset", ""))
