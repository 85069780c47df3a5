"""Runs a task as one turn of a Hermes profile."""

import tempfile
from pathlib import Path

from backstay.features.agency.profiles import ANSWER_VARIABLE, hermes_root
from backstay.features.agency.settings import NodeSettings

from ..job import Job

_NO_MEMORY = {"BACKSTAY_CAPTURE": "0", "BACKSTAY_RECALL_CHARS": "0"}


def run(job: Job) -> str:
    # Not `hermes -z`, which turns approvals off and exits with 0 when the model fails.
    command = ["hermes", "-p", job.profile, "chat", "-Q", "-q", job.prompt]
    environment = {"HERMES_HOME": str(hermes_root()), "TERMINAL_CWD": str(job.folder)}
    if not job.full:
        # The owner's memory is not for this sender to read or write, and the default profile's notes are the owner's.
        command += ["-t", NodeSettings.load().node_safe_toolsets]
        if job.profile == "default":
            command.append("--ignore-rules")
        environment |= _NO_MEMORY
    with tempfile.NamedTemporaryFile() as answer:
        printed = job.execute(command, environment | {ANSWER_VARIABLE: answer.name})
        # A profile without the plugin leaves no answer there.
        return Path(answer.name).read_text("utf-8").strip() or printed
