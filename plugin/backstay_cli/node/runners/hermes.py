"""Runs a task as one turn of a Hermes profile."""

from backstay.agency.profiles import hermes_root
from backstay.agency.settings import NodeSettings

from ..job import Job

# The owner's memory is not for a sender of limited trust to read or to write.
_NO_MEMORY = {"BACKSTAY_CAPTURE": "0", "BACKSTAY_RECALL_CHARS": "0"}


def run(job: Job) -> str:
    # Not `hermes -z`, which turns approvals off and exits with 0 when the model fails.
    command = ["hermes", "-p", job.profile, "chat", "-Q", "-q", job.prompt]
    environment = {"HERMES_HOME": str(hermes_root()), "TERMINAL_CWD": str(job.folder)}
    if job.full:
        return job.execute(command, environment)
    return job.execute([*command, "-t", NodeSettings.load().node_safe_toolsets], environment | _NO_MEMORY)
