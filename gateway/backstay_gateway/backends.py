"""The gateway's connections to the services."""

import asyncio
import functools
from collections.abc import AsyncIterator
from typing import Any

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from backstay.common.errors import BackstayError, Code
from backstay_services.runtime import calls, wire
from backstay_services.runtime.replicas import Replicas
from backstay_services.runtime.settings import service_names

_HEALTH_TIMEOUT_SECONDS = 2
_FIRST_LOOK_SECONDS = 2
# Enough for every replica of a large cluster. The channel of one that has gone is closed when it drops out.
_KEPT_CHANNELS = 256


class Backends:
    def __init__(self) -> None:
        self.replicas = {service: Replicas(service) for service in service_names()}
        for replicas in self.replicas.values():
            replicas.wait(_FIRST_LOOK_SECONDS)
        self._channel = functools.lru_cache(_KEPT_CHANNELS)(
            lambda at: grpc.aio.insecure_channel(at, wire.CHANNEL_OPTIONS)
        )
        self._stub = functools.lru_cache(8 * _KEPT_CHANNELS)(wire.stub)

    async def call(self, service: str, method: str, request: Any, *, repeatable: bool = False) -> Any:
        """Call an RPC as the current caller, within the current deadline, failing over to the next replica.

        A call that may have arrived is sent again only if it changes nothing but caches: a `repeatable` one, or
        any about a tree.
        """
        workspace = request.tree.workspace if "tree" in request.DESCRIPTOR.fields_by_name else ""
        *others, last = self.replicas[service].for_key(workspace or calls.current().user)
        for address in others:
            try:
                return await self._start(address, service, method, request)
            except grpc.aio.AioRpcError as failure:
                error = wire.error_from(service, failure)
                if error.code != Code.UNAVAILABLE or not (workspace or repeatable or wire.was_never_served(failure)):
                    raise error from None
        return await self.call_at(last, service, method, request)

    async def call_at(self, address: str, service: str, method: str, request: Any) -> Any:
        try:
            return await self._start(address, service, method, request)
        except grpc.aio.AioRpcError as failure:
            raise wire.error_from(service, failure) from None

    async def stream(self, service: str, method: str, request: Any) -> AsyncIterator[Any]:
        try:
            async for reply in self._start(await self.serving(service), service, method, request):
                yield reply
        except grpc.aio.AioRpcError as failure:
            raise wire.error_from(service, failure) from None

    async def serving(self, service: str) -> str:
        """The address of a replica that is up."""
        addresses = self.replicas[service].all()
        checks = [asyncio.ensure_future(self._if_serving(service, address)) for address in addresses]
        for check in asyncio.as_completed(checks):
            if address := await check:
                return address
        raise wire.is_down(service)

    async def health(self) -> dict[str, bool]:
        found = await asyncio.gather(*map(self.serving, self.replicas), return_exceptions=True)
        return {
            service: not isinstance(each, BackstayError) for service, each in zip(self.replicas, found, strict=True)
        }

    def _start(self, address: str, service: str, method: str, request: Any) -> Any:
        call, stub = calls.current(), self._stub(self._channel(address), service, method)
        return stub(request, timeout=call.remaining(), metadata=wire.metadata(service, call))

    async def _if_serving(self, service: str, address: str) -> str:
        stub: Any = health_pb2_grpc.HealthStub(self._channel(address))
        try:
            request = health_pb2.HealthCheckRequest(service=wire.full_name(service))
            reply = await stub.Check(request, timeout=_HEALTH_TIMEOUT_SECONDS)
        except grpc.aio.AioRpcError:
            return ""
        return address if reply.status == health_pb2.HealthCheckResponse.SERVING else ""
