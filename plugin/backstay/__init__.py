"""The thin client of Backstay. It runs inside hosts, so it uses only the standard library and relative imports."""

from .client import Client
from .common.errors import BackstayError
from .common.version import VERSION as __version__

__all__ = ["BackstayError", "Client", "__version__"]
