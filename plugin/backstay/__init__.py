"""The thin client of Backstay. It runs inside hosts, so it uses only the standard library and relative imports."""

from .common.version import VERSION as __version__

__all__ = ["BackstayError", "Client", "__version__"]

# Importing `typing` would be a tenth of a hook that has nothing to do, so the modules that every hook loads avoid it.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from .client import Client
    from .common.errors import BackstayError
else:

    def __getattr__(name: str) -> object:
        """Hooks and plugins load far more often than they call, and HTTP is slow to import."""
        if name == "BackstayError":
            from .common.errors import BackstayError

            return BackstayError
        if name == "Client":
            from .client import Client

            return Client
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
