"""The function of each tool that runs in the gateway."""

from ..dispatch import Joined
from . import change, context, discovery, stack

JOINED: dict[str, Joined] = {
    "backstay_call": discovery.call_tool,
    "backstay_status": stack.status,
    "check_change": change.check_change,
    "choose_tests": change.choose_tests,
    "code_context": context.code_context,
    "dev_tool_search": discovery.find_tools,
    "new_problems": change.new_problems,
}
