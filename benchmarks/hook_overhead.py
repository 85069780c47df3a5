"""Run by Hermes's own Python: the median seconds of a tool call through Hermes, with the tool's own work taken out."""

import json
import statistics
import time

import cli
import model_tools
from hermes_cli import plugins
from tools.registry import registry

CALLS = 500
REPLY = json.dumps({"output": "3 passed", "exit_code": 0, "error": None})

# As in the interactive CLI, where the status bar counts calls too.
plugins.get_plugin_manager()._cli_ref = cli.HermesCLI()
plugins.invoke_hook("pre_llm_call", session_id="bench", task_id="bench", user_message="Go.", is_first_turn=True)


def one_call(tool):
    start = time.perf_counter()
    reply = model_tools.handle_function_call(tool, {"command": "pytest"}, task_id="bench", session_id="bench")
    assert reply == REPLY, reply
    return time.perf_counter() - start


registry.get_entry("terminal").handler = lambda *_, **__: REPLY
seconds = statistics.median(one_call("terminal") for _ in range(CALLS))
print(json.dumps({"seconds": seconds, "has_plugin": plugins.has_middleware("tool_execution")}))
