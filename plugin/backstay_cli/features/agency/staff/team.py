"""The staff at work. Their nodes run on this machine; the relay knows who is disabled and what waits for each."""

import contextlib
from collections.abc import Sequence

from backstay import BackstayError, Client
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.words import keywords, stem, words
from backstay.features.agency.profiles import calling_agent, current_profile, hermes_root

from ..node import cards, control
from . import install, profiles
from .profiles import Profile
from .roster import PREFIX, Role, roles


def _relay(client: Client) -> tuple[dict[str, Json], list[Json]]:
    """The caller's own agents by name, and everybody else's."""
    mine = f"{client.call('backstay_status')['user']}/"
    agents = client.call("agency_registry", {"include_stale": True})["agents"]
    own = {agent["name"]: agent for agent in agents if agent["peer_id"].startswith(mine)}
    return own, [agent for agent in agents if not agent["peer_id"].startswith(mine)]


def _state(peer: Json, running: bool = False) -> str:
    return "disabled" if peer.get("disabled") else "awake" if running or peer.get("online") else "asleep"


def _local_row(profile: Profile, peer: Json) -> Json:
    try:
        card = profiles.card_data(profile.folder)
    except BackstayError as error:
        card = {"description": "", "skills": [], "department": "", "problem": error.message}
    return {"name": profile.name, "state": _state(peer, control.state(profile.name).running)} | card


def roster(client: Client, query: str = "", department: str = "") -> Json:
    """This machine's staff, then those on other machines, then the packaged roles that nobody has installed."""
    try:
        (own, others), note = _relay(client), {}
    except BackstayError as error:
        own, others = {}, []
        note = {"note": f"This shows neither other machines nor who is disabled, as the relay failed: {error.message}"}
    members = [(_local_row(p, peer := own.pop(p.name, {})), peer) for p in profiles.installed()]
    for peer in (*own.values(), *others):
        if peer["name"].startswith(PREFIX):
            row = {"name": peer["peer_id"], "state": _state(peer), "department": _department_of(peer)}
            members.append((row | {"skills": peer["skills"], "description": peer["description"]}, peer))
    rows = [row | ({"queued": peer["queued"]} if peer.get("queued") else {}) for row, peer in members]
    present = {row["name"].rpartition("/")[2] for row in rows}
    rows += [_absent_row(role) for role in roles() if role.profile not in present]
    rows = _matching([row for row in rows if department in ("", row["department"])], query)
    return {"results": [{key: value for key, value in row.items() if key != "description"} for row in rows]} | note


def _department_of(peer: Json) -> str:
    """The registry leaves cards out; a packaged role's department is known anyway."""
    return next((role.department for role in roles() if role.profile == peer["name"]), "")


def _absent_row(role: Role) -> Json:
    row = {"name": role.profile, "state": "not installed", "department": role.department}
    return row | {"skills": list(role.skills), "description": role.summary}


def _matching(rows: list[Json], query: str) -> list[Json]:
    """Those with the most words of the query first."""
    if not (wanted := set(map(stem, keywords(query)))):
        return rows

    def score(row: Json) -> int:
        text = " ".join([row["name"], row["state"], row["department"], row["description"], *row["skills"]])
        return len(wanted & set(map(stem, words(text))))

    return sorted(filter(score, rows), key=score, reverse=True)


def publish(client: Client, names: Sequence[str]) -> Json:
    """So that work can wait for staff who are asleep. A failure is only a note, as a node publishes when it starts."""
    faults = []
    for name in names:
        try:
            cards.publish(client, name)
        except BackstayError as error:
            if error.code != Code.INVALID_ARGUMENT:
                return {"note": f"The cards will be published when the staff is first woken. {error.message}"}
            faults.append(f"The card of {name} was not published. {error.message}")
    return {"note": " ".join(faults)} if faults else {}


def hire(client: Client, chosen: Sequence[Role], *, force: bool = False) -> Json:
    return install.install(chosen, force=force) | publish(client, [role.profile for role in chosen])


def wake(client: Client, profile: Profile) -> Json:
    if cards.publish(client, profile.name)["disabled"]:
        advice = f"agency_enable_agent, or `backstay staff enable {profile.name}`, lifts that."
        raise BackstayError(Code.FAILED_PRECONDITION, f"{profile.name} is disabled. {advice}")
    node = client.call("agency_start_node", {"profile": profile.name})
    return {"name": profile.name, "state": "awake"} | ({"note": node["note"]} if "note" in node else {})


def sleep(profile: Profile) -> Json:
    _refuse_self(profile)
    control.stop(profile.name)
    return {"name": profile.name, "state": "asleep"}


def _refuse_self(profile: Profile) -> None:
    if profile.name == calling_agent():
        raise BackstayError(Code.FAILED_PRECONDITION, f"{profile.name} cannot do that to itself; ask the user.")


def _set_state(client: Client, profile: Profile, state: str) -> None:
    with contextlib.suppress(BackstayError):  # An agent with a broken card can still be disabled.
        cards.publish(client, profile.name)
    peer_id = f"{client.call('backstay_status')['user']}/{profile.name}"
    client.call("agency_set_agent", {"name": peer_id, "state": state})


def set_enabled(client: Client, profile: Profile, enabled: bool) -> Json:
    _refuse_self(profile)
    _set_state(client, profile, "enabled" if enabled else "disabled")
    node = control.state(profile.name) if enabled else control.stop(profile.name)
    return {"name": profile.name, "state": _state({"disabled": not enabled}, node.running)}


def prune(client: Client, profile: Profile, force: bool) -> Json:
    if profile.name in (current_profile(), read(hermes_root() / "active_profile").strip()):
        advice = "Switch with `hermes profile use default`, and prune it from there."
        raise BackstayError(Code.FAILED_PRECONDITION, f"{profile.name} is the profile in use. {advice}")
    reasons, note = install.own_work(profile) + ["a running node"] * control.state(profile.name).running, {}
    try:
        peer = _relay(client)[0].get(profile.name, {})
    except BackstayError as error:
        peer, note = {}, {"note": f"Its card may still be on the relay. {error.message}"}
        reasons.append("a card that cannot be removed while the relay does not answer")
    reasons += ["tasks waiting, which would be rejected"] * bool(peer.get("queued"))
    if reasons and not force:
        raise BackstayError(
            Code.FAILED_PRECONDITION, f"{profile.name} has {', '.join(reasons)}. Pass `force` to prune it anyway."
        )
    control.stop(profile.name)
    if peer:
        client.call("agency_set_agent", {"name": peer["peer_id"], "state": "removed"})
    return {"name": profile.name, "state": "pruned", "path": str(install.retire(profile))} | note
