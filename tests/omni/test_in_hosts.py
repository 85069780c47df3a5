"""The distiller in the real hosts, driven by a scripted model."""

import json

import pytest

from tests.omni.samples import FAULT, hash_of, noisy

pytestmark = pytest.mark.hosts


@pytest.fixture
def project(repo, user):
    user.environment["BACKSTAY_HOOK_TIMEOUT"] = "15"
    return repo.commit({"job.log": noisy(), "long.log": noisy(2000), "precious/notes.txt": "keep me"})


def test_hermes_distils_by_default_and_omni_cmd_keeps_its_guards(stack, project, user):
    user.write(".hermes/plugin-data/hermes-omni-plugin/config.json", '{"enable_omni_cmd": true}')
    user.environment["RUBYOPT"] = "-w"
    digest = project.call("omni_compress", text=noisy().strip())["hash"]
    steps = [
        ("terminal", {"command": "cat job.log; (exit 3)"}),
        ("omni_rewind", {"hash": digest}),
        ("omni_cmd", {"command": 'cat ../job.log; echo "ruby=$RUBYOPT."; exit 4', "cwd": "precious"}),
        ("omni_cmd", {"command": "touch forbidden"}),
    ]
    model = user.hermes(stack, project.root, steps, 'approvals: {deny: ["*touch forbidden*"]}\n')
    terminal, rewound, ran, refused = model.replies()
    assert (terminal["exit_code"], hash_of(terminal["output"]), FAULT in terminal["output"]) == (3, digest, True)
    assert rewound["text"] == noisy().strip()
    assert (ran["exit_code"], ran["hash"], ran["text"].endswith("ruby=.")) == (4, hash_of(ran["text"]), True)
    assert (refused["status"], (project.root / "forbidden").exists()) == ("blocked", False)


def test_the_claude_plugin_distils_and_hides_no_exit_code(stack, project, user):
    digest = project.call("omni_compress", text=noisy())["hash"]
    steps = [
        ("Bash", {"command": "cat long.log"}),
        ("mcp__plugin_backstay_backstay__omni_rewind", {"hash": digest, "pattern": "shard"}),
        ("Bash", {"command": "cat job.log; exit 3"}),
        ("Bash", {"command": "backstay run -- sh -c 'cat job.log; exit 4'"}),
    ]
    passed, rewound, failed, wrapped = user.claude(stack, project.root, steps, as_plugin=True).tool_results()
    assert (FAULT in passed, len(passed) < 800) == (True, True)
    assert project.call("omni_rewind", hash=hash_of(passed), full=True)["text"] == noisy(2000)
    assert f"201:{FAULT}" in rewound
    assert ("Exit code 3" in failed, "[omni" in failed) == (True, False)
    assert ("Exit code 4" in wrapped, FAULT in wrapped, len(wrapped) < 800) == (True, True, True)


def test_claude_still_asks_before_a_command(stack, project, user):
    steps = [("Bash", {"command": "cat job.log"}), ("Bash", {"command": "rm -r precious"})]
    allowed, _ = user.claude(stack, project.root, steps, allowed=["Bash(cat:*)"]).tool_results()
    assert allowed.startswith("[omni")
    assert (project.root / "precious").exists()


def test_the_codex_plugin_distils_with_the_exit_code_and_so_does_backstay_run(stack, project, user):
    digest = project.call("omni_compress", text=noisy())["hash"]
    steps = [
        ("exec_command", {"cmd": "cat job.log; exit 3"}),
        ("exec_command", {"cmd": "backstay run -- sh -c 'cat job.log; exit 4'", "login": False}),
        ("mcp__backstay__omni_rewind", {"hash": digest, "pattern": "shard"}),
    ]
    failed, wrapped, rewound = user.codex(stack, project.root, steps, as_plugin=True).tool_results()
    assert ("code 3" in failed, FAULT in failed, "[omni" in failed) == (True, True, True)
    assert ("code 4" in wrapped, hash_of(wrapped)) == (True, digest)
    assert f"201:{FAULT}" in rewound


@pytest.mark.parametrize(("host", "shell", "key"), [("claude", "Bash", "command"), ("codex", "exec_command", "cmd")])
def test_a_turn_that_breaks_a_caller_is_told_so_once(host, shell, key, stack, repo, user):
    repo.commit({"prices.py": "def total():\n    return 1\n", "cart.py": "from prices import total\n\ntotal()\n"})
    repo.write({"older.py": "print(broken_before_the_turn)\n"})
    repo.call("check_change")
    steps = [(shell, {key: "printf 'def total(tax):\\n    return tax\\n' > prices.py"})]
    model = getattr(user, host)(stack, repo.root, steps, as_plugin=True)
    told = json.dumps(model.requests[-1])
    assert (len(model.requests), "cart.py:3" in told, "broken_before_the_turn" in told) == (3, True, False)
