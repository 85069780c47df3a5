"""Runs `check_change` when a turn stops, against the tree as the turn began."""

from ..event import Event, Reply


def user_prompt_submit(event: Event) -> None:
    from ... import turns

    turns.begin(event.client, event.session_id)


def stop(event: Event) -> Reply | None:
    # The agent has been told once, and may have its reasons.
    if event.payload.get("stop_hook_active"):
        return None
    from ... import turns

    complaint = turns.complaint(event.client, event.session_id)
    return Reply(objection=complaint) if complaint else None
