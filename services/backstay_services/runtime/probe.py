"""A container's health check: `python -m backstay_services.runtime.probe` exits 0 while its service is serving."""

import sys
from typing import Any

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from .settings import RuntimeSettings

if __name__ == "__main__":
    address = RuntimeSettings.load().listen.replace("0.0.0.0", "127.0.0.1")
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        stub: Any = health_pb2_grpc.HealthStub(channel)
        reply = stub.Check(health_pb2.HealthCheckRequest(), timeout=3)
    sys.exit(reply.status != health_pb2.HealthCheckResponse.SERVING)
