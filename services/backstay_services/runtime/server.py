"""The one function through which every service starts."""

import hmac
import json
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
import prometheus_client
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from backstay.common.catalog import snake_case
from backstay.common.errors import STATUS, BackstayError, Code

from . import calls, lifeline, logs, wire
from .settings import RuntimeSettings, service_key

log = logging.getLogger(__name__)
CALLS = prometheus_client.Histogram("backstay_rpc_seconds", "Time to serve an RPC.", ["service", "method", "code"])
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
    servicer, key, descriptor = make_servicer(), service_key(service), wire.descriptor(service)
    handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        method: grpc.unary_unary_rpc_method_handler(
            _guarded(service, method, key, getattr(servicer, snake_case(method))),
            wire.request_class(service, method).FromString,
            lambda reply: reply.SerializeToString(),
        )
        for method in descriptor.methods_by_name
    }
    server = grpc.server(ThreadPoolExecutor(settings.threads), options=wire.OPTIONS)
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(descriptor.full_name, handlers)])
    checker = health.HealthServicer()
    checker.set(descriptor.full_name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checker, server)
    reflection.enable_server_reflection([descriptor.full_name, health.SERVICE_NAME], server)
    server.add_insecure_port(settings.listen)
    if settings.metrics_port:
        prometheus_client.start_http_server(settings.metrics_port)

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


def _guarded(
    service: str, method: str, key: str, handle: Callable[[Any], Any]
) -> Callable[[Any, grpc.ServicerContext], Any]:
    expected = f"Bearer {key}".encode()

    def handler(request: Any, context: grpc.ServicerContext) -> Any:
        started, code = time.monotonic(), "ok"
        sent: dict[str, Any] = dict(context.invocation_metadata())
        seconds = min(context.time_remaining(), _LONGEST_CALL_SECONDS)
        deadline = started + max(seconds * _TIME_SHARE, seconds - _MOST_TIME_KEPT_BACK)
        user = sent.get("backstay-user-bin", b"").decode(errors="replace")
        with calls.serving(calls.Call(user, sent.get("backstay-request-id", ""), deadline)):
            try:
                if not hmac.compare_digest(sent.get("authorization", "").encode(), expected):
                    raise BackstayError(Code.UNAUTHENTICATED, f"The {service} service needs its own credential.")
                return handle(request)
            except Exception as failure:
                error = explain(service, failure)
                code = error.code
                context.set_trailing_metadata(((wire.ERROR_KEY, json.dumps(error.to_json()).encode()),))
                context.abort(grpc.StatusCode[STATUS[code][1]], code)
            finally:
                CALLS.labels(service, method, code).observe(time.monotonic() - started)

    return handler


def explain(where: str, failure: Exception) -> BackstayError:
    """The error that a caller sees for any exception. Unexpected ones are logged."""
    if isinstance(failure, BackstayError):
        return failure
    log.error("unexpected error", exc_info=failure)
    if isinstance(failure, OSError) and failure.strerror:
        return BackstayError(Code.UNAVAILABLE, f"{where} hit a system error: {failure.strerror}. Check its machine.")
    advice = f"Its log has the details under request {calls.current().request_id}."
    return BackstayError(Code.INTERNAL, f"{where} failed unexpectedly ({type(failure).__name__}). {advice}")
