"""The gateway's connections to the services."""

import asyncio
import functools
import hashlib
from typing import Any

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from backstay.common.errors import Code
from backstay_services.runtime import calls, wire
from backstay_services.runtime.settings import addresses, service_names

_HEALTH_TIMEOUT_SECONDS = 2


class Backends:
    def __init__(self) -> None:
        self._channels = {
            service: {
                address: grpc.aio.insecure_channel(address, wire.CHANNEL_OPTIONS) for address in addresses(service)
            }
            for service in service_names()
        }
        self._stub = functools.cache(wire.stub)

    async def call(self, service: str, method: str, request: Any) -> Any:
        """Call an RPC as the current caller, within the current deadline."""
        call, replicas = calls.current(), self._channels[service]
        # A code call only fills caches, so any replica may take it, and it may be sent twice.
        workspace = request.tree.workspace if "tree" in request.DESCRIPTOR.fields_by_name else ""
        order = sorted(replicas, key=lambda address: hashlib.sha256(f"{workspace}{address}".encode()).digest())
        while True:
            stub = self._stub(replicas[order.pop()], service, method)
            try:
                return await stub(request, timeout=call.remaining(), metadata=wire.metadata(service, call))
            except grpc.aio.AioRpcError as failure:
                error = wire.error_from(service, failure)
            if not (workspace and order and error.code == Code.UNAVAILABLE):
                raise error

    async def health(self) -> dict[str, bool]:
        """Whether each service has a replica that is serving."""

        async def is_up(service: str) -> bool:
            return any(await asyncio.gather(*map(_is_serving, self._channels[service].values())))

        return dict(zip(self._channels, await asyncio.gather(*map(is_up, self._channels)), strict=True))

    async def close(self) -> None:
        await asyncio.gather(*(channel.close() for each in self._channels.values() for channel in each.values()))


async def _is_serving(channel: Any) -> bool:
    stub: Any = health_pb2_grpc.HealthStub(channel)
    try:
        reply = await stub.Check(health_pb2.HealthCheckRequest(), timeout=_HEALTH_TIMEOUT_SECONDS)
    except grpc.aio.AioRpcError:
        return False
    return bool(reply.status == health_pb2.HealthCheckResponse.SERVING)
