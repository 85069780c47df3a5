"""Each host's hooks, fired with no host."""

import json
import subprocess
import sys
from unittest.mock import Mock

import backstay.hermes


def run_hook(host, cwd, event, **payload):
    given = json.dumps({"hook_event_name": event, "session_id": "s", "cwd": str(cwd)} | payload)
    return subprocess.run([sys.executable, "-m", "backstay.hooks", host], input=given, capture_output=True, text=True)


class HookHost:
    def __init__(self, name, folder):
        self.name, self.folder = name, folder

    def prompt(self):
        run_hook(self.name, self.folder, "UserPromptSubmit", prompt="Go on.")

    def _after(self, event, tool, given, **payload):
        answer = run_hook(self.name, self.folder, event, tool_name=tool, tool_input=given, **payload).stdout
        return json.loads(answer or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")

    def edited(self, path, **payload):
        """What the model is told with the result of an edit."""
        if self.name == "codex":
            patch = f"*** Begin Patch\n*** Update File: {path}\n*** End Patch\n"
            return self._after("PostToolUse", "apply_patch", {"command": patch}, tool_response="Done", **payload)
        return self._after("PostToolUse", "Edit", {"file_path": str(self.folder / path)}, tool_response={}, **payload)

    def edited_by_name(self, reply):
        parts = [{"type": "text", "text": json.dumps(reply)}]
        return self._after("PostToolUse", "mcp__backstay__edit_symbol", {}, tool_response=parts)

    def ran(self, exit_code=0):
        if self.name == "claude" and exit_code:
            return self._after("PostToolUseFailure", "Bash", {"command": "make"}, error=f"Exit code {exit_code}")
        response = {"stdout": ""} if self.name == "claude" else ""
        return self._after("PostToolUse", "Bash", {"command": "make"}, tool_response=response)

    def objection(self, is_repeat):
        answer = run_hook(self.name, self.folder, "Stop", last_assistant_message="", stop_hook_active=is_repeat).stdout
        answer = json.loads(answer or "{}")
        return answer.get("reason") or answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def notice(self):
        answer = run_hook(self.name, self.folder, "Stop", last_assistant_message="").stdout
        return json.loads(answer or "{}").get("systemMessage", "")


class Hermes:
    def __init__(self):
        backstay.hermes.register(context := Mock())
        self.hooks = [call.args for call in context.register_hook.call_args_list]
        self.middleware = [call.args for call in context.register_middleware.call_args_list]

    def use(self, tool, arguments, result):
        """What the model gets of a tool's result."""
        text = json.dumps(result)
        for kind, wrapper in self.middleware:
            if kind == "tool_execution":
                text = wrapper(tool_name=tool, args=arguments, next_call=lambda _, text=text: text, session_id="s")
        return json.loads(text)

    def edited(self, path):
        return self.use("write_file", {"path": path}, {"bytes_written": 1}).get("backstay", "")

    def ran(self, exit_code=0):
        return self.use("terminal", {"command": "make"}, {"output": "", "exit_code": exit_code}).get("backstay", "")

    def fire(self, name, **given):
        return [result for each, hook in self.hooks if each == name and (result := hook(session_id="s", **given))]

    def prompt(self):
        self.fire("pre_llm_call", user_message="Go on.")

    def objection(self, is_repeat):
        return "".join(result["message"] for result in self.fire("pre_verify"))

    def notice(self):
        assert self.fire("pre_verify") == []
        return "".join(self.fire("transform_llm_output", response_text="Done."))
