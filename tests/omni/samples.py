"""Outputs that several tests use."""

import re

MARKER = re.compile(r"\[omni: cut lines? (\d+)(?:-(\d+))?\]")
FAULT = "shard 7 DIVERGED from its replica"


def noisy(lines=400, name="batch"):
    """Progress, with one line in the middle that matters and has no keyword."""
    progress = [f"10:04:{n % 60:02} INFO copied {name} {n} to the archive\n" for n in range(lines)]
    return "".join([*progress[: lines // 2], f"{FAULT}\n", *progress[lines // 2 :], "all copies made\n"])


def hash_of(text):
    return re.search(r"hash=(\w+)", text)[1]
