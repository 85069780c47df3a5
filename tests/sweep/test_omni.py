"""The toolsets omni and omni_cmd."""

from tests.omni.samples import FAULT, noisy

LOG = noisy()


def test_omni_compress(tool):
    text = tool(text=LOG)["text"]
    assert FAULT in text and len(text) < len(LOG) / 10


def test_omni_rewind(tool, me):
    assert tool(hash=me.call("omni_compress", text=LOG)["hash"])["text"] == LOG


def test_omni_stats(tool, me):
    me.call("omni_compress", text=LOG)
    assert tool().items() >= {"commands_processed": 1, "input_bytes": len(LOG)}.items()


def test_omni_status(tool, me):
    me.export(BACKSTAY_OMNI_CMD=1)
    assert tool()["config"]["enable_omni_cmd"]


def test_omni_doctor(tool, me):
    me.machine.write(me.call("omni_status")["config_path"], "{ broken")
    assert [tool()["ok"], tool(fix=True)["ok"], tool()["ok"]] == [False, True, True]


def test_omni_cmd(tool, me):
    me.write({"job.log": LOG}).export(BACKSTAY_OMNI_CMD=1)
    reply = tool(command="cat job.log; exit 3")
    assert (FAULT in reply["text"], len(reply["text"]) < len(LOG) / 10, reply["exit_code"]) == (True, True, 3)
