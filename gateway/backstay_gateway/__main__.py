"""Runs the gateway alone: on its own port, or on the socket that a supervisor hands it."""

import os
import socket

import uvicorn

from backstay_services.runtime import lifeline, logs

from .app import Gateway
from .settings import GatewaySettings

if __name__ == "__main__":
    lifeline.watch()
    logs.configure("gateway")
    settings = GatewaySettings.load()
    config = uvicorn.Config(
        Gateway().app,
        host=settings.bind,
        port=settings.port,
        log_config=None,
        access_log=False,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=3,
    )
    inherited = os.environ.get("BACKSTAY_SOCKET")
    uvicorn.Server(config).run([socket.socket(fileno=int(inherited))] if inherited else None)
