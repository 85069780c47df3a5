"""Runs the gateway alone: on its own port, or on the socket that a supervisor hands it."""

import contextlib
import gc
import os
import socket
import sys
from collections.abc import Iterator

import uvicorn

from backstay.common.catalog import names_in
from backstay.common.environment import home
from backstay.common.files import write_atomically
from backstay_services.runtime import lifeline, logs

from .app import Gateway
from .settings import GatewaySettings

_ALLOCATIONS_PER_COLLECTION = 10_000


def _listen(name: str, port: int) -> Iterator[socket.socket]:
    """A name that replicas share has their addresses too, which cannot be bound here."""
    bound = False
    for family, *_, address in set(socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)):
        with contextlib.suppress(OSError):
            yield socket.create_server(address, family=family, backlog=1024)
            bound = True
    if not bound:
        sys.exit(f"Cannot listen on {name}:{port}. Check BACKSTAY_BIND and BACKSTAY_PORT.")


if __name__ == "__main__":
    lifeline.watch()
    logs.configure("gateway")
    settings = GatewaySettings.load()
    if inherited := os.environ.get("BACKSTAY_SOCKET"):
        listeners = [socket.socket(fileno=int(inherited))]
    else:
        listeners = [each for name in names_in(settings.bind) for each in _listen(name, settings.port)]
        # So that `backstay status` and `backstay backup` work in this container. A full disk must not stop the rest.
        with contextlib.suppress(OSError):
            write_atomically(home() / "stack.url", f"http://127.0.0.1:{settings.port}\n".encode())
    config = uvicorn.Config(
        Gateway().app,
        ws="none",
        server_header=False,
        log_config=None,
        access_log=False,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=3,
    )
    # What is loaded by now stays, so the collector need not go through it again, nor run every few calls.
    gc.collect()
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    uvicorn.Server(config).run(listeners)
