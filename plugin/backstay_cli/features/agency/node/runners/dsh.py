"""Runs a task in DeepSeek Harness, in the persona of the profile."""

from backstay.common.disk import read
from backstay.common.errors import BackstayError, Code
from backstay.features.agency.profiles import profile_home

from .....harness import runs
from ..job import Job


def run(job: Job) -> str:
    # Even its read-only mode reads any file, so it cannot keep to the safe tools.
    if not job.full:
        advice = "The node's owner can grant that with `backstay agency allow USER --full`."
        raise BackstayError(Code.PERMISSION_DENIED, f"DeepSeek Harness runs only fully trusted tasks. {advice}")
    task = f"{read(profile_home(job.profile) / 'SOUL.md')}\n\n{job.prompt}".strip()
    # The relay tries a failed task again, so the run does not.
    launch = runs.prepare(task, job.folder, runs.dsh_home(job.folder), retries=0)
    return job.execute(launch.command, launch.variables)
