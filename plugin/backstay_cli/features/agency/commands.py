"""`backstay agency`."""

from ...output.groups import Commands
from . import former, members, nodes, tasks, trust
from .staff import commands as staff
from .staff.model_commands import model_commands

agency = Commands(
    "agency",
    "Run a team of agents: nodes, staff, tasks and trust.",
    {
        "Nodes": {
            "status": nodes.status,
            "start": nodes.start,
            "stop": nodes.stop,
            "node": nodes.serve,
            "doctor": "backstay_cli.doctor.commands:doctor",
        },
        "Tasks": {
            "send": tasks.SEND,
            "task": tasks.TASK,
            "inbox": tasks.INBOX,
            "board": tasks.board,
            "artifact": tasks.artifact,
            "cancel": tasks.cancel,
            "retry": tasks.retry,
            "approve": tasks.approve,
        },
        "Agents": {
            "discover": tasks.DISCOVER,
            "registry": tasks.REGISTRY,
            "roster": staff.roster,
            "wake": staff.wake,
            "sleep": staff.sleep,
            "staff": staff.staff,
            "models": model_commands,
            "setup-plugins": members.set_up,
        },
        "Trust": {"allow": trust.allow, "block": trust.block, "promote": trust.promote, "demote": trust.demote},
        "Not listed": former.VERBS,
    },
)
