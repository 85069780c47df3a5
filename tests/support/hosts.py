"""The real hosts, each run with an empty environment and a temporary HOME against a scripted model."""

import functools
import json
import os
import subprocess
import time
import urllib.request
from pathlib import Path

from . import main_job
from .needs import program
from .scripted_model import ScriptedModel
from .servers import free_port
from .stack import BACKSTAY, eventually

CHECKOUT = Path(__file__).parents[2]
PROMPT = "Do the task."
CLAUDE_TOOLS = ("mcp__backstay", "mcp__plugin_backstay_backstay", "Bash", "Write")
# From 0.20 on, Hermes's tool search hides a plugin's tools by default. tests/hermes/test_versions.py turns it on.
HERMES_CONFIG = """\
model:
  provider: custom
  default: mock
  base_url: http://127.0.0.1:{port}/v1
  api_key: dummy
  context_length: 128000
security: {{tirith_enabled: false, allow_lazy_installs: false}}
model_catalog: {{enabled: false}}
lsp: {{enabled: false}}
curator: {{enabled: false}}
auxiliary: {{title_generation: {{enabled: false}}}}
agent: {{api_max_retries: 1, verify_on_stop: false}}
tools: {{tool_search: {{enabled: "off"}}}}
"""
CODEX_CONFIG = """\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
"""
GEMINI_SETTINGS = """\
{
  // No account, and no word to anyone.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
"""
OPENCODE_SETTINGS = """\
{
  // The scripted model.
  "provider": {
    "mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "URL/v1"}, "models": {"mock": {}}},
  },
  "model": "mock/mock",
  "permission": "allow",
  "lsp": false,
  "formatter": false,
}
"""
OPENCODE_OFFLINE = {f"OPENCODE_DISABLE_{what}": "1" for what in ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")}
# It would fetch the types of its plugins.
OPENCODE_OFFLINE["npm_config_offline"] = "true"


def _post(port, path, body):
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    with urllib.request.urlopen(request, timeout=10) as response:
        return json.loads(response.read() or "{}")


def hermes_python():
    return Path(program("hermes")).resolve().with_name("python")


@functools.cache
def hermes_version():
    script = "import hermes_cli; print(hermes_cli.__version__)"
    return subprocess.check_output([hermes_python(), "-I", "-c", script], env={}, text=True).strip()


def update_check():
    """Hermes's note of a recent look for an update, without which `hermes chat` would look again."""
    return json.dumps({"ts": time.time(), "behind": 0, "rev": None, "ver": hermes_version()})


class User:
    """Someone with a home folder, who connects a host and gives it a task."""

    def __init__(self, home, **environment):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"} | environment
        self.environment["BACKSTAY_RESIDENT_IDLE_SECONDS"] = "20"
        # Under pytest, newer versions of Hermes refuse the state.db of HOME. This HOME is a temporary one.
        self.environment["HERMES_STATE_DB_GUARD_BYPASS"] = "1"

    def run(self, *command, cwd=None, check=True, **environment):
        if "-z" in command:
            # `hermes -z` of 0.20 would otherwise work in HOME, with or without Backstay.
            environment["TERMINAL_CWD"] = str(cwd or self.home)
        result = subprocess.run(
            list(map(str, command)),
            env=self.environment | environment,
            cwd=cwd or self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert not (check and result.returncode), result.stdout + result.stderr
        return result

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def connect(self, host, stack):
        self.run(BACKSTAY, "connect", host, "--url", stack.url, "--token", stack.token)

    def set_up_hermes(self, stack, model, config=""):
        self.write(".hermes/config.yaml", HERMES_CONFIG.format(port=model.server_port) + config)
        self.write(".hermes/.update_check", update_check())
        if stack:
            self.connect("hermes", stack)

    def hermes(self, stack, cwd, steps, config="", *, prompt=PROMPT, toolsets="backstay,terminal,file,skills"):
        with ScriptedModel(steps) as model:
            self.set_up_hermes(stack, model, config)
            self.run(program("hermes"), "-z", prompt, "-t", toolsets, cwd=cwd)
        return model

    def install_plugin(self, host):
        """From this checkout's marketplace, in place of `backstay connect`."""
        self.environment["PATH"] = f"{Path(BACKSTAY).parent}{os.pathsep}{self.environment['PATH']}"
        self.run(program(host), "plugin", "marketplace", "add", CHECKOUT)
        self.run(program(host), "plugin", {"claude": "install", "codex": "add"}[host], "backstay@backstay")

    def _set_up(self, host, stack, as_plugin):
        if as_plugin:
            self.environment |= {"BACKSTAY_URL": stack.url, "BACKSTAY_TOKEN": stack.token}
            self.install_plugin(host)
        else:
            self.connect(host, stack)

    def claude(self, stack, cwd, steps, *, as_plugin=False, allowed=CLAUDE_TOOLS, prompt=PROMPT):
        self._set_up("claude", stack, as_plugin)
        with ScriptedModel(steps) as model:
            environment = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy"}
            environment |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
            self.run(program("claude"), "-p", prompt, "--allowedTools", *allowed, cwd=cwd, **environment)
        return model

    def codex(self, stack, cwd, steps, *, as_plugin=False, prompt=PROMPT):
        with ScriptedModel(steps) as model:
            self.write(".codex/config.toml", CODEX_CONFIG.format(url=model.url))
            self._set_up("codex", stack, as_plugin)
            # A person trusts hooks in the interactive interface; the only ones in this home are ours.
            options = ("--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust")
            self.run(program("codex"), "exec", *options, prompt, cwd=cwd)
        return model

    def gemini(self, stack, cwd, steps, *, prompt=PROMPT):
        self.write(".gemini/settings.json", GEMINI_SETTINGS)
        self.connect("gemini", stack)
        with ScriptedModel(steps) as model:
            environment = {"GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_API_KEY": "dummy"}
            environment["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
            self.run(program("gemini"), "--yolo", "--model", "gemini-2.5-pro", "-p", prompt, cwd=cwd, **environment)
        return model

    def opencode(self, stack, cwd, steps, *, prompt=PROMPT):
        """Through its server, as its terminal interface is: `opencode run` exits without waiting for a turn's end."""
        port = free_port()
        with ScriptedModel(steps) as model:
            self.write(".config/opencode/opencode.jsonc", OPENCODE_SETTINGS.replace("URL/", f"{model.url}/"))
            self.connect("opencode", stack)
            command = [program("opencode"), "serve", "--port", str(port)]
            quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            with subprocess.Popen(command, env=self.environment | OPENCODE_OFFLINE, cwd=cwd, **quiet) as server:
                try:
                    session = eventually(lambda: _post(port, "/session", {}))["id"]
                    _post(port, f"/session/{session}/prompt_async", {"parts": [{"type": "text", "text": prompt}]})
                    eventually(lambda: len(model.requests) > len(steps), 600, lambda: len(model.requests))
                finally:
                    server.terminate()
        return model

    def do_main_job(self, host, stack, repo):
        prefix, shell, key = {
            "hermes": ("", "terminal", "command"),
            "claude": ("mcp__backstay__", "Bash", "command"),
            "codex": ("mcp__backstay__", "exec_command", "cmd"),
        }[host]
        repo.commit(main_job.FILES | {"broken.txt": main_job.BROKEN, "fixed.txt": main_job.FIXED})
        steps = [(f"{prefix}semble_search", main_job.FIRST_SEARCH)]
        for draft in ("broken.txt", "fixed.txt"):
            steps += [(shell, {key: f"cp {draft} shop/prices.py"}), (f"{prefix}lsp_verify", main_job.VERIFY)]
        model = getattr(self, host)(stack, repo.root, [*steps, (f"{prefix}semble_search", main_job.LAST_SEARCH)])
        found, _, broken, _, fixed, found_again = model.replies()
        main_job.check(found, broken, fixed, found_again)
        return json.dumps(model.requests[0])
