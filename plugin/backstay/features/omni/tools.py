"""`omni_status`, `omni_doctor` and `omni_cmd`."""

from ...common import api
from ...common.clipping import keep_ends
from ...common.errors import BackstayError
from ...common.version import VERSION
from ...core import rests
from ...core.caller import Caller
from . import options, shell

_PROBE_SECONDS = 15


def _service_state(client: Caller) -> str:
    try:
        api.OMNI_STATS.call(client, {"period": "today"}, timeout=_PROBE_SECONDS)
    except BackstayError as error:
        return error.message
    return "ready"


def status(client: Caller, arguments: api.DistillerStatusRequest) -> api.DistillerStatus:
    chosen, _, problems = options.read()
    return {
        "enabled": chosen.enabled,
        "service": _service_state(client),
        "version": VERSION,
        "config_path": str(options.config_path()),
        "config": options.as_json(chosen),
        "problems": problems,
    }


def doctor(client: Caller, arguments: api.DistillerDoctorRequest) -> api.DistillerChecks:
    configuration, repair = options.read(), ""
    if arguments.get("fix"):
        rests.end_all()
        if configuration.problems and options.config_path().exists():
            repair = options.rewrite(configuration.saved)
            configuration = options.read()
    chosen, _, problems = configuration
    service, resting = _service_state(client), rests.seconds_left(client.transport.locator, "omni")
    hooks = "on" if chosen.enabled and chosen.enable_transform_terminal_output else "turned off"
    results = {
        "options": (not problems, " ".join([*problems, "`fix` repairs the file."]) if problems else repair or "valid"),
        "service": (service == "ready", service),
        "hooks": (not resting, f"paused for {resting:.0f} s after a failure; `fix` resumes them" if resting else hooks),
    }
    checks = [api.DistillerChecksCheck(name=name, ok=ok, detail=detail) for name, (ok, detail) in results.items()]
    return {"ok": all(ok for ok, _ in results.values()), "checks": checks}


def run(client: Caller, arguments: api.ShellRequest) -> api.ShellResponse:
    chosen, command = options.load(), arguments["command"]
    shell.require_enabled(chosen)
    seconds = client.seconds_left(arguments.get("timeout_seconds", chosen.timeout_seconds))
    finished = shell.run(command, client.cwd / arguments.get("cwd", ""), seconds, chosen)
    try:
        distilled = api.OMNI_COMPRESS.call(
            client, {"text": finished.output, "command": command, "exit_code": finished.exit_code}
        )
    except BackstayError as error:
        # The command has run, so its exit code is owed whatever else fails.
        text = keep_ends(finished.output, chosen.max_output_chars) if chosen.preserve_raw_on_omni_failure else ""
        distilled = {"text": text, "hash": "", "note": f"Not distilled. {error.message}"}
    reply = api.ShellResponse(text=distilled["text"], hash=distilled["hash"], exit_code=finished.exit_code)
    if "note" in distilled:
        reply["note"] = distilled["note"]
    if finished.stderr:
        reply["stderr"] = keep_ends(finished.stderr, chosen.max_output_chars)
    if finished.timed_out:
        reply["note"] = f"Stopped after {seconds:.0f} s; raise `timeout_seconds`. {reply.get('note', '')}".strip()
    return reply


TOOLS = dict([api.OMNI_STATUS.answered_by(status), api.OMNI_DOCTOR.answered_by(doctor), api.OMNI_CMD.answered_by(run)])
