"""The toolsets anchored and moa, which are about a conversation in the real Hermes."""

import pytest

from tests.support.needs import program
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import BACKSTAY

pytestmark = pytest.mark.hosts


@pytest.fixture
def model(me, stack):
    with ScriptedModel([]) as scripted:
        me.machine.set_up_hermes(stack, scripted)
        yield scripted


@pytest.fixture
def tool(called_as, me, model):
    def call(**arguments):
        model.steps.append(("backstay_call", {"name": called_as, "arguments": arguments}))
        me.machine.run(program("hermes"), "-z", "Plan the work.", "-t", "backstay,terminal", cwd=me.root)
        return model.replies()[0]

    return call


def test_anchored_status(tool, me):
    me.machine.run(BACKSTAY, "anchored", "enable")
    assert tool().items() >= {"enabled": True, "promoted": True}.items()


def test_planning_trigger(tool, me, model):
    model.answer_aside = lambda request: "Round once." if "Rounding?" in str(request) else None
    for verb in ("install", "enable"):
        me.machine.run(BACKSTAY, "moa", verb)
    assert tool(focus="Rounding?")["advice"] == "Round once."
