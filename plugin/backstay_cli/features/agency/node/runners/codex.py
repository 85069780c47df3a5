"""Runs a task as one turn of Codex, in the sandbox that the node's owner has set for it."""

from ..job import Job


def run(job: Job) -> str:
    job.require_full_trust("Codex")
    # It prints only its last message. A task that is not about code has a folder with no repository.
    return job.execute(["codex", "exec", "--skip-git-repo-check", "--", job.in_persona()])
