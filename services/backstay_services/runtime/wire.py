"""How calls and errors cross gRPC, for callers and services alike."""

import functools
import importlib
import json
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message

from backstay.common.errors import BackstayError, Code
from backstay_proto.v1 import workspace_pb2

from . import calls
from .settings import MAX_MESSAGE_BYTES, service_key

ERROR_KEY = "backstay-error-bin"
OPERATIONS = "operations"
_PING_MILLISECONDS = 10_000
_OPTIONS = [
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # Nothing reads these statistics, which are kept for every call.
    ("grpc.enable_channelz", 0),
    # An error can list a batch of missing blobs.
    ("grpc.max_metadata_size", 8 * 2**20),
    ("grpc.absolute_max_metadata_size", 16 * 2**20),
]
SERVER_OPTIONS = [*_OPTIONS, ("grpc.http2.min_ping_interval_without_data_ms", _PING_MILLISECONDS // 2)]
CHANNEL_OPTIONS = [
    *_OPTIONS,
    # A frozen service, or a lost machine, closes no connection. It shows by not answering a ping or a handshake.
    ("grpc.keepalive_time_ms", _PING_MILLISECONDS),
    ("grpc.keepalive_timeout_ms", _PING_MILLISECONDS),
    ("grpc.http2.ping_timeout_ms", _PING_MILLISECONDS),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.min_reconnect_backoff_ms", _PING_MILLISECONDS),
    ("grpc.enable_http_proxy", 0),
    # By default gRPC waits up to two minutes before it tries a restarted service again.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
]
M = TypeVar("M", bound=Message)
Channel = TypeVar("Channel", grpc.Channel, grpc.aio.Channel)


def full_name(service: str) -> str:
    return f"backstay_proto.v1.{service.capitalize()}Service"


@functools.cache
def descriptor(service: str) -> ServiceDescriptor:
    """The service `foo` is `FooService` in foo.proto."""
    module = importlib.import_module(f"backstay_proto.v1.{service}_pb2")
    found: ServiceDescriptor = module.DESCRIPTOR.services_by_name[f"{service.capitalize()}Service"]
    return found


message_class: Any = message_factory.GetMessageClass


@functools.cache
def request_class(service: str, method: str) -> Any:
    return message_class(descriptor(service).methods_by_name[method].input_type)


def serialize(message: Message) -> bytes:
    return message.SerializeToString()


def shape(method: Any) -> str:
    """As gRPC names it, such as `unary_stream`."""
    return "_".join("stream" if streams else "unary" for streams in (method.client_streaming, method.server_streaming))


def stub(channel: Channel, service: str, name: str) -> Any:
    """One of the service's own RPCs, or of those that every service has."""
    method = descriptor(service).methods_by_name.get(name) or descriptor(OPERATIONS).methods_by_name[name]
    path = f"/{method.containing_service.full_name}/{name}"
    return getattr(channel, shape(method))(path, serialize, message_class(method.output_type).FromString)


_cached_key = functools.cache(service_key)


def metadata(service: str, call: calls.Call) -> tuple[tuple[str, str | bytes], ...]:
    return (
        ("authorization", f"Bearer {_cached_key(service)}"),
        ("backstay-user-bin", call.user.encode()),
        ("backstay-request-id", call.request_id),
        ("backstay-quota", str(call.quota)),
    )


def call_from(sent: dict[str, Any], deadline: float) -> calls.Call:
    user = sent.get("backstay-user-bin", b"").decode(errors="replace")
    return calls.Call(user, sent.get("backstay-request-id", ""), deadline, int(sent.get("backstay-quota", 0)))


def was_never_served(failure: Any) -> bool:
    """Then even a write may be given to another replica. That it could not connect, gRPC says only in words."""
    return failure.code() == grpc.StatusCode.UNAUTHENTICATED or str(failure.details()).startswith("failed to connect")


def error_from(service: str, failure: Any) -> BackstayError:
    """Turn a grpc.RpcError back into the error that the service raised, or say why the service gave none."""
    if failure.code() == grpc.StatusCode.UNAUTHENTICATED:
        # Not the user's token: for a moment after a restart, another service may have this one's address.
        advice = "Try again shortly; if it lasts, give the stack's services the same BACKSTAY_KEYS."
        return BackstayError(Code.UNAVAILABLE, f"The {service} service refused the stack's credential. {advice}")
    for key, value in tuple(failure.trailing_metadata() or ()):
        if key == ERROR_KEY:
            return BackstayError.from_json(json.loads(value))
    if failure.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
        advice = "Try again, or raise BACKSTAY_TIMEOUT."
        return BackstayError(Code.DEADLINE_EXCEEDED, f"The {service} service did not answer in time. {advice}")
    if failure.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
        return BackstayError(Code.TOO_LARGE, f"The call or its answer is too large for the {service} service.")
    return is_down(service)


def is_down(service: str) -> BackstayError:
    advice = "It is restarted by itself, so try again shortly; `backstay status` shows its state."
    return BackstayError(Code.UNAVAILABLE, f"The {service} service is down. {advice}", {"service": service})


def tree_from(message: workspace_pb2.Tree) -> calls.Tree:
    return calls.Tree(*(getattr(message, field.name) for field in fields(calls.Tree)))


def message_from(kind: type[M], result: object, **more: Any) -> M:
    """Fill a message from those fields of an engine's dataclass that the message has too."""
    return kind(**_shared_fields(kind.DESCRIPTOR, result) | more)


def _shared_fields(message: Any, result: object) -> dict[str, Any]:
    def convert(field: Any, value: Any) -> Any:
        if isinstance(value, list):
            return [convert(field, item) for item in value]
        return _shared_fields(field.message_type, value) if is_dataclass(value) else value

    return {
        field.name: convert(field, getattr(result, field.name))
        for field in message.fields
        if hasattr(result, field.name)
    }
