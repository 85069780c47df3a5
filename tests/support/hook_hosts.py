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

    def objection(self, is_repeat):
        answer = run_hook(self.name, self.folder, "Stop", last_assistant_message="", stop_hook_active=is_repeat).stdout
        return json.loads(answer or "{}").get("reason", "")

    def notice(self):
        answer = run_hook(self.name, self.folder, "Stop", last_assistant_message="").stdout
        return json.loads(answer or "{}").get("systemMessage", "")


class Hermes:
    def __init__(self):
        backstay.hermes.register(context := Mock())
        self.hooks = [call.args for call in context.register_hook.call_args_list]

    def fire(self, name, **given):
        return [result for each, hook in self.hooks if each == name and (result := hook(session_id="s", **given))]

    def prompt(self):
        self.fire("pre_llm_call", user_message="Go on.")

    def objection(self, is_repeat):
        return "".join(result["message"] for result in self.fire("pre_verify"))

    def notice(self):
        assert self.fire("pre_verify") == []
        return "".join(self.fire("transform_llm_output", response_text="Done."))
