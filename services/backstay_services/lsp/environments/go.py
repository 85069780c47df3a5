"""Where the modules that a Go project requires lie in the mirror."""

from backstay.common.go_modules import MODULE_CACHE, SOME_SENT

from ..mirror import Mirror
from ..programs import environment
from ..sharing import shared_folder
from .base import Placeholders


def module_variables(mirror: Mirror) -> dict[str, str]:
    """If the client had no module to send, the stack's own cache may have them."""
    if SOME_SENT not in mirror.dependency_files:
        return {"GOMODCACHE": environment().get("GOMODCACHE", ""), "GODEBUG": ""}
    # The go command would index a module once and for all, and ours gain packages as they are imported.
    return {"GOMODCACHE": str(shared_folder(mirror) / MODULE_CACHE), "GODEBUG": "goindex=0"}


PLACEHOLDERS: Placeholders = {
    "go_module_cache": lambda mirror, project: module_variables(mirror)["GOMODCACHE"],
    "go_debug": lambda mirror, project: module_variables(mirror)["GODEBUG"],
}
