"""Runs a task in DeepSeek Harness, in the persona of the profile."""

from .....harness import runs
from ..job import Job


def run(job: Job) -> str:
    job.require_full_trust("DeepSeek Harness")
    # The relay tries a failed task again, so the run does not.
    launch = runs.prepare(job.in_persona(), job.folder, runs.dsh_home(job.folder), retries=0)
    return job.execute(launch.command, launch.variables)
