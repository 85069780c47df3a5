"""`anchored_status` and `planning_trigger`. Only the host can answer them."""

import math

from ...common import api
from ...common.errors import BackstayError, Code
from ...core.caller import Caller
from ...core.host import ONLY_HERMES


def anchoring(client: Caller, arguments: api.AnchoringRequest) -> api.AnchoringResponse:
    if steering := client.host.steering:
        return steering.anchoring()
    return {"enabled": False, "first_tools": [], "promoted": True, "note": f"Anchoring {ONLY_HERMES}"}


def advise(client: Caller, arguments: api.AdviceRequest) -> api.AdviceResponse:
    if steering := client.host.steering:
        return steering.advise(arguments.get("focus", ""), arguments.get("preset", ""), client.seconds_left(math.inf))
    raise BackstayError(Code.FAILED_PRECONDITION, f"The planning advisor is disabled here: it {ONLY_HERMES}")


TOOLS = dict([api.ANCHORED_STATUS.answered_by(anchoring), api.PLANNING_TRIGGER.answered_by(advise)])
