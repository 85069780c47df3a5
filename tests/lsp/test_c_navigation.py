"""The `lsp_` tools on C and C++, with the real clangd."""

import subprocess

import pytest

from tests.support.needs import program

pytestmark = pytest.mark.languages

FILES = {
    "include/pump.h": "int prime(int n);\n",
    "pump.c": '#include "pump.h"\nint prime(int n) { return n; }\n',
    "main.c": '#include "pump.h"\nint main(void) { return prime(0); }\n',
    "fan.c": "static int prime_fan(void) { int prime = 1; return prime; }\n",
}


@pytest.fixture(autouse=True)
def clangd():
    program("clangd")


def places(reply):
    return [(each["file_path"], each["line"]) for each in reply["results"]]


def test_a_function_is_followed_across_files_as_they_are_now(repo):
    repo.commit(FILES)
    assert places(repo.call("lsp_definition", symbol="prime", filepath="main.c")) == [
        ("pump.c", 2),
        ("include/pump.h", 1),
    ]
    assert places(repo.call("lsp_references", symbol="prime")) == [("include/pump.h", 1), ("main.c", 2), ("pump.c", 2)]
    repo.write({"main.c": ("// moved\n" + FILES["main.c"] + "int again(void) { return prime(1); }\n")})
    assert places(repo.call("lsp_references", symbol="prime"))[1:3] == [("main.c", 3), ("main.c", 4)]
    repo.apply(repo.call("lsp_rename", symbol="prime", new_name="fill")["patch"])
    command = [program("gcc"), "-Iinclude", "-Werror=implicit-function-declaration", "main.c", "pump.c"]
    assert subprocess.run(command, cwd=repo.root).returncode == 0
    assert (repo.read("include/pump.h"), repo.read("fan.c")) == ("int fill(int n);\n", FILES["fan.c"])


def test_a_method_is_told_from_its_namesake(repo):
    repo.commit(
        {
            "pump.h": "struct Pump {\n  int start();\n};\nstruct Fan {\n  int start();\n};\n",
            "pump.cpp": '#include "pump.h"\nint Pump::start() { return 0; }\nint Fan::start() { return 1; }\n',
            "rig.cpp": '#include "pump.h"\nint boot(Pump *pump) { return pump->start(); }\nint air = Fan().start();\n',
        }
    )
    assert places(repo.call("lsp_references", symbol="Pump.start")) == [("pump.cpp", 2), ("pump.h", 2), ("rig.cpp", 2)]


def test_a_header_from_outside_is_read_by_the_projects_flags(repo, tmp_path):
    (tmp_path / "include/far").mkdir(parents=True)
    (tmp_path / "include/far/scale.h").write_text("#ifdef METRIC\nint weigh(int grams);\n#endif\n")
    main = "#include <far/scale.h>\nint main(void) { return weigh(1); }\n"
    repo.commit({"compile_flags.txt": f"-I\n{tmp_path}/include\n-DMETRIC\n", "main.c": main})
    (found,) = repo.call("lsp_definition", symbol="weigh", filepath="main.c")["results"]
    assert (found["file_path"], found["text"], found["origin"]) == (
        "far/scale.h",
        "int weigh(int grams);",
        "dependency",
    )


def test_a_header_is_read_as_its_includer_reads_it(repo):
    repo.commit(
        {"types.h": "typedef unsigned ticks;\n", "rig.h": "", "main.c": '#include "types.h"\n#include "rig.h"\n'}
    )
    repo.write({"rig.h": "static inline ticks later(ticks old, ticks new) { return old + new; }\n"})
    assert repo.verify("rig.h")["verdict"] == "passed"
    assert repo.write({"rig.h": "tocks later(void);\n"}).verify("rig.h")["verdict"] == "failed"
