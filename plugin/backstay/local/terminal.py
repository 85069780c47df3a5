"""`omni_status`, `omni_doctor` and `omni_cmd`."""

from typing import TYPE_CHECKING

from ..common.catalog import Json
from ..common.clipping import keep_ends
from ..common.errors import BackstayError
from ..common.version import VERSION
from ..hooks.client import end_rests, rest_left
from ..omni import options, shell

if TYPE_CHECKING:
    from ..client import Client

_PROBE_SECONDS = 15


def _service_state(client: "Client") -> str:
    try:
        client.call("omni_stats", {"period": "today"}, timeout=_PROBE_SECONDS)
    except BackstayError as error:
        return error.message
    return "ready"


def status(client: "Client", arguments: Json) -> Json:
    chosen, _, problems = options.read()
    return {
        "enabled": chosen.enabled,
        "service": _service_state(client),
        "version": VERSION,
        "config_path": str(options.config_path()),
        "config": options.as_json(chosen),
        "problems": problems,
    }


def doctor(client: "Client", arguments: Json) -> Json:
    configuration, repair = options.read(), ""
    if arguments.get("fix"):
        end_rests()
        if configuration.problems and options.config_path().exists():
            repair = options.rewrite(configuration.saved)
            configuration = options.read()
    chosen, _, problems = configuration
    service, resting = _service_state(client), rest_left(client, "omni")
    hooks = "on" if chosen.enabled and chosen.enable_transform_terminal_output else "turned off"
    results = {
        "options": (not problems, " ".join([*problems, "`fix` repairs the file."]) if problems else repair or "valid"),
        "service": (service == "ready", service),
        "hooks": (not resting, f"paused for {resting:.0f} s after a failure; `fix` resumes them" if resting else hooks),
    }
    checks = [{"name": name, "ok": ok, "detail": detail} for name, (ok, detail) in results.items()]
    return {"ok": all(ok for ok, _ in results.values()), "checks": checks}


def run(client: "Client", arguments: Json) -> Json:
    chosen, command = options.load(), arguments["command"]
    shell.require_enabled(chosen)
    seconds = arguments.get("timeout_seconds", chosen.timeout_seconds)
    finished = shell.run(command, client.cwd / arguments.get("cwd", ""), seconds, chosen)
    try:
        reply = client.call(
            "omni_compress", {"text": finished.output, "command": command, "exit_code": finished.exit_code}
        )
    except BackstayError as error:
        # The command has run, so its exit code is owed whatever else fails.
        text = keep_ends(finished.output, chosen.max_output_chars) if chosen.preserve_raw_on_omni_failure else ""
        reply = {"text": text, "hash": "", "note": f"Not distilled. {error.message}"}
    if finished.stderr:
        reply["stderr"] = keep_ends(finished.stderr, chosen.max_output_chars)
    if finished.timed_out:
        reply["note"] = f"Stopped after {seconds} s; raise `timeout_seconds`. {reply.get('note', '')}".strip()
    return reply | {"exit_code": finished.exit_code}
