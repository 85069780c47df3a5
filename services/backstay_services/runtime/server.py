"""The one function through which every service starts."""

import contextlib
import hmac
import json
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from backstay.common.catalog import snake_case
from backstay.common.errors import STATUS, BackstayError, Code

from . import calls, lifeline, logs, metrics, wire
from .failures import explain
from .operations import OperationsServicer
from .settings import RuntimeSettings, service_key

log = logging.getLogger(__name__)
CALLS = metrics.timer("backstay_rpc_seconds", "Time to serve an RPC.", ["method", "code"])
_STOP_GRACE_SECONDS = 3
_LONGEST_CALL_SECONDS = 3600
# The share of the caller's time that an engine may use; the rest lets "I ran out of time" get back.
_TIME_SHARE = 0.9
_MOST_TIME_KEPT_BACK = 1.0


def serve(service: str, make_servicer: Callable[[], object]) -> None:
    """Serve until SIGTERM. The servicer has a method per RPC, in snake case, from request to response."""
    lifeline.watch()
    logs.configure(service)
    settings = RuntimeSettings.load()
    try:
        servicers = {service: make_servicer(), wire.OPERATIONS: OperationsServicer(service)}
        guard = _Guard(service)
    except BackstayError as error:
        log.error(error.message)
        raise SystemExit(1) from None
    server = grpc.server(ThreadPoolExecutor(settings.threads), interceptors=[guard], options=wire.SERVER_OPTIONS)
    for name, servicer in servicers.items():
        descriptor = wire.descriptor(name)
        handlers = {method.name: _handler(service, method, servicer) for method in descriptor.methods}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(descriptor.full_name, handlers)])
    names = [wire.descriptor(name).full_name for name in servicers]
    checker = health.HealthServicer()
    checker.set(names[0], health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checker, server)
    reflection.enable_server_reflection([*names, health.SERVICE_NAME], server)
    server.add_insecure_port(settings.listen)

    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    server.start()
    log.debug("serving")
    stopping.wait()
    checker.enter_graceful_shutdown()
    server.stop(_STOP_GRACE_SECONDS).wait()
    # What was acknowledged is already stored, so background work need not be waited for.
    os._exit(0)


class _Guard(grpc.ServerInterceptor):
    """Refuses everything but a health check to a caller without this service's credential."""

    def __init__(self, service: str) -> None:
        self._expected = f"Bearer {service_key(service)}".encode()
        error = BackstayError(Code.UNAUTHENTICATED, f"The {service} service needs its own credential.")
        self._refusal: Any = grpc.stream_stream_rpc_method_handler(lambda _, context: _abort(context, error))

    def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        given = dict(handler_call_details.invocation_metadata).get("authorization", "")
        is_check = handler_call_details.method == f"/{health.SERVICE_NAME}/Check"
        admitted = is_check or hmac.compare_digest(given.encode(), self._expected)
        return continuation(handler_call_details) if admitted else self._refusal


def _handler(service: str, method: MethodDescriptor | Any, servicer: object) -> Any:
    handle = getattr(servicer, snake_case(method.name))

    def reply(request: Any, context: grpc.ServicerContext) -> Any:
        with _serving(service, method.name, context):
            return handle(request)

    def replies(request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
        with _serving(service, method.name, context):
            yield from handle(request)

    make = getattr(grpc, f"{wire.shape(method)}_rpc_method_handler")
    parse = wire.message_class(method.input_type).FromString
    return make(replies if method.server_streaming else reply, parse, wire.serialize)


@contextlib.contextmanager
def _serving(service: str, method: str, context: grpc.ServicerContext) -> Iterator[None]:
    started, code = time.monotonic(), "ok"
    seconds = min(context.time_remaining(), _LONGEST_CALL_SECONDS)
    deadline = started + max(seconds * _TIME_SHARE, seconds - _MOST_TIME_KEPT_BACK)
    with calls.serving(wire.call_from(dict(context.invocation_metadata()), deadline)):
        try:
            yield
        except Exception as failure:
            error = explain(service, failure)
            code = error.code
            _abort(context, error)
        finally:
            CALLS().labels(method, code).observe(time.monotonic() - started)


def _abort(context: grpc.ServicerContext, error: BackstayError) -> Any:
    context.set_trailing_metadata(((wire.ERROR_KEY, json.dumps(error.to_json()).encode()),))
    context.abort(grpc.StatusCode[STATUS[error.code][1]], error.code)
