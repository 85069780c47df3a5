"""Settings that every service has, and where a service's things are."""

import os
from pathlib import Path

from backstay.common import catalog
from backstay.common.environment import Settings, home, setting
from backstay.common.errors import BackstayError, Code
from backstay.common.files import write_atomically

MAX_MESSAGE_BYTES = 128 * 2**20
# The name of the key that opens /metrics alone.
METRICS_KEY = "metrics"
# Each has a folder `migrations`, and is part of a backup.
SERVICES_WITH_DATA = ("agency", "memory", "omni")


class RuntimeSettings(Settings):
    """Every service."""

    listen: str = setting("0.0.0.0:50051", "The gRPC address that a service listens on.")
    service_address: str = setting(
        "{service}:50051",
        "Where services are; each address of the name is a replica. `BACKSTAY_<SERVICE>_ADDRESSES` lists others.",
    )
    keys: str = setting("", "Folder with one credential per service, as `<service>/key`. Default: `keys` in the home.")
    database_url: str = setting("", "A `postgresql://` URL for durable data. Default: SQLite files in the home.")
    threads: int = setting(64, "Calls that one service works on at once.")
    workers: int = setting(0, "Processes for indexing; 0 means one per core, up to 4.")
    cache_bytes: int = setting(4_000_000_000, "Size of each disk cache. Past it, the oldest entries are dropped.")
    cache_days: float = setting(30.0, "Days after which a cache entry is dropped; it is sent or built again if needed.")
    log_level: str = setting("INFO", "`DEBUG`, `INFO`, `WARNING` or `ERROR`.")


def service_names() -> list[str]:
    """Every service that has a tool, and the one that they read files from."""
    return sorted(
        {"workspace"} | {tool["service"] for tool in catalog.index().values() if tool["runs_on"] == "service"}
    )


def addresses(service: str) -> list[str]:
    replicas = os.environ.get(f"BACKSTAY_{service.upper()}_ADDRESSES", "").replace(",", " ").split()
    return replicas or [RuntimeSettings.load().service_address.replace("{service}", service)]


def _key_file(service: str) -> Path:
    return Path(RuntimeSettings.load().keys or home() / "keys") / service / "key"


def service_key(service: str) -> str:
    """The credential that callers of a service must present."""
    try:
        return _key_file(service).read_text("ascii").strip()
    except OSError as error:
        advice = "Run `backstay keys`, or point BACKSTAY_KEYS at the folder that it made."
        raise BackstayError(Code.FAILED_PRECONDITION, f"No credential for {service}: {error}. {advice}") from None


def ensure_service_key(service: str) -> None:
    if not _key_file(service).exists():
        # `secrets` would load OpenSSL, which costs the supervisor 4 MB.
        write_atomically(_key_file(service), os.urandom(32).hex().encode())


def sqlite_file(owner: str) -> Path:
    return home() / "data" / f"{owner}.db"


def cache_folder(service: str) -> Path:
    """Where a service keeps what may be deleted at any time."""
    return home() / "cache" / service
