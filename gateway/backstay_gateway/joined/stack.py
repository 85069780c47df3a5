"""`backstay_status`."""

from backstay.common.version import VERSION
from backstay_proto.v1 import stack_pb2 as pb

from ..dispatch import Dispatcher


async def status(dispatcher: Dispatcher, request: pb.StackStatusRequest) -> pb.StackStatus:
    health = await dispatcher.backends.health()
    return pb.StackStatus(
        ready=all(health.values()),
        services={service: "up" if up else "down" for service, up in health.items()},
        version=VERSION,
        user=dispatcher.caller.user,
        scopes=sorted(dispatcher.caller.scopes),
        figures=await _figures(dispatcher) if request.figures else {},
    )


async def _figures(dispatcher: Dispatcher) -> dict[str, int]:
    # An idle gateway does without the memory of the metrics library.
    from .. import monitoring

    return monitoring.main_figures(await monitoring.collect(dispatcher.backends))
