"""`agents_*`: the roster as personas, and the skills in the user's sources."""

from dataclasses import replace

from backstay import BackstayError, Client
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.redaction import redact

from ..skills import library, listing
from ..skills.scan import scan
from . import profiles
from .roster import Role, role_named, roles, short_name


def _persona(name: str) -> tuple[Role, str]:
    """The role and its brief. An installed member speaks as the user has edited it."""
    role = role_named(name)
    if role and not profiles.lookup(name):
        return role, role.soul
    profile = profiles.find(name)
    card = profiles.card_data(profile.folder)
    role = role or Role(short_name(profile.name), "", "", (), "")
    role = replace(role, department=card["department"], summary=card["description"], skills=card["skills"])
    return role, read(profile.folder / "SOUL.md") or role.soul


def _summary(role: Role) -> Json:
    return {
        "name": role.name,
        "department": role.department,
        "description": role.summary,
        "tier": role.tier,
        "read_only": role.read_only,
    } | ({"aliases": list(role.aliases)} if role.aliases else {})


def _names() -> list[str]:
    return list(dict.fromkeys([*(role.name for role in roles()), *(short_name(p.name) for p in profiles.installed())]))


def list_personas(client: Client, arguments: Json) -> Json:
    return {"agents": [_summary(_persona(name)[0]) for name in _names()]}


def get_persona(client: Client, arguments: Json) -> Json:
    role, brief = _persona(arguments["name"])
    return _summary(role) | {"skills": list(role.skills), "text": brief}


def delegate(client: Client, arguments: Json) -> Json:
    role, brief = _persona(arguments["agent"])
    if not (task := arguments["task"].strip()):
        raise BackstayError(Code.INVALID_ARGUMENT, "`task` is empty; say what the subagent should do.")
    return {
        "agent": role.name,
        "goal": f"{brief.strip()}\n\nWork in {client.cwd}.\n\nYour task:\n{task}",
        "tier": role.tier,
        "read_only": role.read_only,
        "next": "Nothing has run yet. Pass `goal` to your subagent tool (delegate_task in Hermes).",
    }


def list_skills(client: Client, arguments: Json) -> Json:
    skills, notes = listing.available(arguments.get("source", ""))
    end = arguments["offset"] + arguments["limit"]
    notes += [f"For more, pass offset {end}; agency_skill_search searches them."] * (end < len(skills))
    return listing.page(skills[arguments["offset"] : end], len(skills), notes)


def get_skill(client: Client, arguments: Json) -> Json:
    skill = library.find(arguments["source"], arguments["name"])
    text = skill.text()
    findings = scan({library.MAIN_FILE: text.encode()})
    note = "; ".join(f"line {finding['line']} {finding['message']}" for finding in findings)
    if any(finding["blocks"] for finding in findings):
        raise BackstayError(Code.PERMISSION_DENIED, f"{skill.identifier} is blocked: {note}. Choose another skill.")
    reply = {"identifier": skill.identifier, "untrusted": listing.UNTRUSTED, "text": redact(text)}
    return reply | ({"note": f"Take care: {note}."} if note else {})


def update(client: Client, arguments: Json) -> Json:
    return listing.source_states(fetch=True)


def status(client: Client, arguments: Json) -> Json:
    return {"personas": len(_names()), "installed": len(profiles.installed())} | listing.source_states()
