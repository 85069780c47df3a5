"""Where a service's replicas are, and in which order to try them."""

import hashlib
import math
import socket
import threading
import time

from .settings import addresses

_LOOK_AGAIN_SECONDS = 2
# Addresses outlast a short failure of DNS, but not for long, as they may be given to another container.
_KEPT_SECONDS = 10


class Replicas:
    """A host name stands for every address that it has, as under `docker compose --scale` and Kubernetes."""

    def __init__(self, service: str) -> None:
        self._found = {name: [name] for name in addresses(service)}
        self._looked = threading.Event()
        if all(name.startswith("unix:") for name in self._found):
            self._looked.set()
        else:
            threading.Thread(target=self._follow, daemon=True).start()

    def wait(self, seconds: float) -> None:
        """Until the names have been looked up once."""
        self._looked.wait(seconds)

    def all(self) -> list[str]:
        return [address for found in self._found.values() for address in found]

    def for_key(self, key: str) -> list[str]:
        """Rendezvous hashing: a key keeps its replica, and its warm caches, while others come and go."""
        found = self.all()
        return found if len(found) == 1 else sorted(found, key=lambda a: hashlib.sha256(f"{key}{a}".encode()).digest())

    def _follow(self) -> None:
        seen = dict.fromkeys(self._found, -math.inf)
        while True:
            for name in seen:
                if found := _look_up(name):
                    self._found[name], seen[name] = found, time.monotonic()
                elif time.monotonic() - seen[name] > _KEPT_SECONDS:
                    self._found[name] = [name]
            self._looked.set()
            time.sleep(_LOOK_AGAIN_SECONDS)


def _look_up(name: str) -> list[str]:
    host, _, port = name.rpartition(":")
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        return []
    # A replica with an address of each family is still one replica.
    four = {f"{address[0]}:{port}" for family, *_, address in found if family == socket.AF_INET}
    return sorted(four or {f"[{address[0]}]:{port}" for *_, address in found})
