"""The staff at work. Their nodes run on this machine; the relay knows who is disabled and what waits for each."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from backstay import BackstayError
from backstay.common import api
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.words import keywords, stem, words
from backstay.core.caller import Caller
from backstay.features.agency.profiles import calling_agent, current_profile, hermes_root

from ..node import cards, control
from . import install, profiles
from .profiles import Profile
from .roster import PREFIX, Role, roles


class _Member(NamedTuple):
    row: api.StaffRosterMember
    # It is searched, but not shown.
    description: str


def _relay(client: Caller) -> tuple[dict[str, api.Peer], list[api.Peer]]:
    """The caller's own agents by name, and everybody else's."""
    mine = f"{api.BACKSTAY_STATUS.call(client)['user']}/"
    agents = api.AGENCY_REGISTRY.call(client, {"include_stale": True})["agents"]
    own = {agent["name"]: agent for agent in agents if agent["peer_id"].startswith(mine)}
    return own, [agent for agent in agents if not agent["peer_id"].startswith(mine)]


def _state(peer: api.Peer, running: bool = False) -> str:
    if peer.get("disabled"):
        return "disabled"
    return "awake" if running or peer.get("online") else "asleep"


def _local_member(profile: Profile, peer: api.Peer) -> _Member:
    row: api.StaffRosterMember = {"name": profile.name, "state": _state(peer, control.state(profile.name).running)}
    try:
        card = profiles.card_data(profile.folder)
    except BackstayError as error:
        return _Member(row | {"skills": [], "department": "", "problem": error.message} | _queue(peer), "")
    return _Member(
        row | {"skills": card["skills"], "department": card["department"]} | _queue(peer), card["description"]
    )


def _remote_member(peer: api.Peer) -> _Member:
    row: api.StaffRosterMember = {
        "name": peer["peer_id"],
        "state": _state(peer),
        "department": _department_of(peer),
        "skills": peer["skills"],
    }
    return _Member(row | _queue(peer), peer["description"])


def _queue(peer: api.Peer) -> api.StaffRosterMember:
    return {"queued": peer["queued"]} if peer.get("queued") else {}


def roster(client: Caller, query: str = "", department: str = "") -> api.StaffRoster:
    """This machine's staff, then those on other machines, then the packaged roles that nobody has installed."""
    reply: api.StaffRoster = {"results": []}
    try:
        own, others = _relay(client)
    except BackstayError as error:
        own, others = {}, []
        reply["note"] = f"This shows neither other machines nor who is disabled, as the relay failed: {error.message}"
    members = [_local_member(profile, own.pop(profile.name, {})) for profile in profiles.installed()]
    members += [_remote_member(peer) for peer in (*own.values(), *others) if peer["name"].startswith(PREFIX)]
    present = {member.row["name"].rpartition("/")[2] for member in members}
    members += [_absent_member(role) for role in roles() if role.profile not in present]
    chosen = [member for member in members if department in ("", member.row["department"])]
    reply["results"] = [member.row for member in _matching(chosen, query)]
    return reply


def _department_of(peer: api.Peer) -> str:
    """The registry leaves cards out; a packaged role's department is known anyway."""
    return next((role.department for role in roles() if role.profile == peer["name"]), "")


def _absent_member(role: Role) -> _Member:
    return _Member(
        {"name": role.profile, "state": "not installed", "department": role.department, "skills": list(role.skills)},
        role.summary,
    )


def _matching(members: list[_Member], query: str) -> list[_Member]:
    """Those with the most words of the query first."""
    if not (wanted := set(map(stem, keywords(query)))):
        return members

    def score(member: _Member) -> int:
        row = member.row
        text = " ".join([row["name"], row["state"], row["department"], member.description, *row["skills"]])
        return len(wanted & set(map(stem, words(text))))

    return sorted(filter(score, members), key=score, reverse=True)


def publish(client: Caller, names: Sequence[str]) -> str:
    """So that work can wait for staff who are asleep. A failure is only a note, as a node publishes when it starts."""
    faults = []
    for name in names:
        try:
            cards.publish(client, name)
        except BackstayError as error:
            if error.code != Code.INVALID_ARGUMENT:
                return f"The cards will be published when the staff is first woken. {error.message}"
            faults.append(f"The card of {name} was not published. {error.message}")
    return " ".join(faults)


def hire(client: Caller, chosen: Sequence[Role], *, force: bool = False) -> api.StaffInstalled:
    reply = install.install(chosen, force=force)
    if note := publish(client, [role.profile for role in chosen]):
        reply["note"] = note
    return reply


def noted(change: api.StaffChange, note: str) -> api.StaffChange:
    return change | {"note": note} if note else change


def wake(client: Caller, profile: Profile) -> api.StaffChange:
    if cards.publish(client, profile.name)["disabled"]:
        advice = f"agency_enable_agent, or `backstay staff enable {profile.name}`, lifts that."
        raise BackstayError(Code.FAILED_PRECONDITION, f"{profile.name} is disabled. {advice}")
    node = api.AGENCY_START_NODE.call(client, {"profile": profile.name})
    return noted({"name": profile.name, "state": "awake"}, node.get("note", ""))


def sleep(profile: Profile) -> api.StaffChange:
    _refuse_self(profile)
    control.stop(profile.name)
    return {"name": profile.name, "state": "asleep"}


def _refuse_self(profile: Profile) -> None:
    if profile.name == calling_agent():
        raise BackstayError(Code.FAILED_PRECONDITION, f"{profile.name} cannot do that to itself; ask the user.")


def _set_state(client: Caller, profile: Profile, state: str) -> None:
    with contextlib.suppress(BackstayError):  # An agent with a broken card can still be disabled.
        cards.publish(client, profile.name)
    peer_id = f"{api.BACKSTAY_STATUS.call(client)['user']}/{profile.name}"
    api.AGENCY_SET_AGENT.call(client, {"name": peer_id, "state": state})


def set_enabled(client: Caller, profile: Profile, enabled: bool) -> api.StaffChange:
    _refuse_self(profile)
    _set_state(client, profile, "enabled" if enabled else "disabled")
    node = control.state(profile.name) if enabled else control.stop(profile.name)
    return {"name": profile.name, "state": _state({"disabled": not enabled}, node.running)}


def prune(client: Caller, profile: Profile, force: bool) -> api.StaffChange:
    if profile.name in (current_profile(), read(hermes_root() / "active_profile").strip()):
        advice = "Switch with `hermes profile use default`, and prune it from there."
        raise BackstayError(Code.FAILED_PRECONDITION, f"{profile.name} is the profile in use. {advice}")
    reasons, note = install.own_work(profile), ""
    if control.state(profile.name).running:
        reasons.append("a running node")
    try:
        peer = _relay(client)[0].get(profile.name, {})
    except BackstayError as error:
        peer, note = {}, f"Its card may still be on the relay. {error.message}"
        reasons.append("a card that cannot be removed while the relay does not answer")
    if peer.get("queued"):
        reasons.append("tasks waiting, which would be rejected")
    if reasons and not force:
        raise BackstayError(
            Code.FAILED_PRECONDITION, f"{profile.name} has {', '.join(reasons)}. Pass `force` to prune it anyway."
        )
    control.stop(profile.name)
    if peer:
        api.AGENCY_SET_AGENT.call(client, {"name": peer["peer_id"], "state": "removed"})
    return noted({"name": profile.name, "state": "pruned", "path": str(install.retire(profile))}, note)
