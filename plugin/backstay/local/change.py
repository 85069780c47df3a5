"""`pin_baseline`. It needs no stack."""

from typing import TYPE_CHECKING

from ..common.catalog import Json
from ..sync.call import until_settled
from ..sync.pins import PREFIX
from ..sync.roots import workspace_root
from ..sync.workspace import workspace_at

if TYPE_CHECKING:
    from ..client import Client


def pin_baseline(client: "Client", arguments: Json) -> Json:
    root, name = workspace_root(client.cwd.resolve()), arguments["name"].removeprefix(PREFIX)
    workspace = workspace_at(root, client.transport.locator.home, client.settings)

    def pin() -> Json:
        snapshot = workspace.pin(name)
        return {"baseline": PREFIX + name, "files": len(snapshot.manifest), "snapshot": snapshot.id}

    return until_settled(root, pin)
