"""`check_change` on C and C++, with the real GCC and CMake."""

import json
import os
import subprocess

import pytest

from backstay.sync.ecosystems import c
from tests.support.needs import program

pytestmark = pytest.mark.languages

PUMP_H = "int prime(int n);\n"
PUMP = '#include "pump.h"\nint prime(int n) { return n; }\n'
MAIN = '#include "rig.h"\nint main(void) { return prime(0); }\n'
FILES = {
    ".gitignore": "build\n",
    "include/pump.h": PUMP_H,
    "include/rig.h": '#include "pump.h"\n',
    "src/pump.c": PUMP,
    "src/main.c": MAIN,
}
CMAKE = """cmake_minimum_required(VERSION 3.16)
project(rig C)
add_executable(rig src/main.c src/pump.c)
target_include_directories(rig PRIVATE include)
"""
STRICT = "target_compile_options(rig PRIVATE -Wall -Werror)\n"
UNUSED = PUMP + "static int spare(void) { return 1; }\n"


@pytest.fixture(autouse=True)
def gcc():
    program("gcc")


def configure(repo):
    command = [program("cmake"), "-S", ".", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(command, cwd=repo.root, check=True, capture_output=True)
    return repo


def describe(repo, flags, *sources, compiler="cc"):
    entries = [
        {"directory": f"{repo.root}/build", "file": f"../{path}", "command": f"{compiler} {flags} -o a.o -c ../{path}"}
        for path in sources or ("src/main.c", "src/pump.c")
    ]
    return repo.write({"build/compile_commands.json": json.dumps(entries)})


def check(repo):
    reply = repo.call("check_change", full=True)
    return reply["verdict"], sorted({problem["file_path"] for problem in reply["new_problems"]})


def outcome(repo, edit):
    """The verdict on this edit alone, and the files with problems."""
    repo.git("checkout", "-q", ".")
    repo.git("clean", "-qfd")
    return check(repo.write(edit))


def said(repo):
    return json.dumps(repo.call("check_change", full=True))


def test_an_edit_is_followed_to_every_unit_and_to_the_link(repo):
    others = {"src/windows.c": "#include <windows.h>\n", "tools/make.rb": "puts 1\n", "site/Gemfile": ""}
    configure(repo.commit(FILES | others | {"CMakeLists.txt": CMAKE}))
    wider = {"include/pump.h": "int prime(int n, int m);\n", "src/pump.c": PUMP.replace("int n", "int n, int m")}
    fill = {"include/pump.h": PUMP_H + "int fill(void);\n", "src/main.c": MAIN.replace("prime(0)", "fill()")}
    assert outcome(repo, wider) == ("failed", ["src/main.c"])
    assert outcome(repo, {"include/rig.h": None}) == ("failed", ["src/main.c"])
    assert outcome(repo, {"src/main.c": MAIN.replace("rig.h", "rgi.h")}) == ("failed", ["src/main.c"])
    assert outcome(repo, {"src/main.c": MAIN.replace("prime(", "pirme(")}) == ("failed", ["src/main.c"])
    assert outcome(repo, {"src/pump.c": "int other;\n"}) == ("failed", ["src/main.c"])
    assert outcome(repo, {"src/pump.c": None}) == ("failed", ["CMakeLists.txt", "src/main.c"])
    assert outcome(repo, fill) == ("failed", ["src/main.c"])
    assert outcome(repo, fill | {"src/fill.c": "int fill(void) { return 0; }\n"}) == ("failed", ["src/main.c"])
    assert "src/fill.c defines it, but no build file names that" in said(repo)
    repo.write({"CMakeLists.txt": CMAKE.replace("src/pump.c", "src/pump.c src/fill.c")})
    assert check(repo) == ("passed", [])
    assert outcome(repo, {"src/main.c": MAIN.replace("prime(0)", "getpid()"), "src/pump.c": UNUSED}) == ("passed", [])
    assert outcome(repo, {"src/windows.c": "#include <windows.h>\nHANDLE h;\n", "tools/make.rb": "2\n"}) == (
        "passed",
        [],
    )


def test_the_flags_are_the_builds_while_its_database_is_current(repo):
    configure(repo.commit(FILES | {"CMakeLists.txt": CMAKE, "src/pump.c": UNUSED}))
    assert c.faults(repo.root) == []
    slots = {"src/main.c": MAIN.replace("(0)", "(SLOTS)")}
    assert outcome(repo, slots) == ("failed", ["src/main.c"])
    repo.write({"CMakeLists.txt": CMAKE + "target_compile_definitions(rig PRIVATE SLOTS=4)\n"})
    assert check(repo) == ("inconclusive", [])
    cure = "Run `cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`."
    assert c.faults(repo.root) == [f"CMakeLists.txt is newer than compile_commands.json. {cure}"]
    assert cure in said(repo)
    assert check(configure(repo)) == ("passed", [])
    assert check(configure(repo.commit().append("CMakeLists.txt", STRICT))) == ("failed", ["src/pump.c"])


def test_what_is_out_of_date_or_out_of_the_build_fails_only_what_it_cannot_explain(repo):
    generating = "configure_file(config.h.in config.h)\ntarget_include_directories(rig PRIVATE ${CMAKE_BINARY_DIR})\n"
    loose = {"include/example.h": "size_t weigh(void);\n", "include/whole.h": "int weigh(void);\n"}
    main = '#include "config.h"\n' + MAIN
    configure(
        repo.commit(FILES | loose | {"CMakeLists.txt": CMAKE + generating, "config.h.in": "", "src/main.c": main})
    )
    assert outcome(repo, {"include/example.h": "size_t weigh(void);\nsize_t count(void);\n"}) == ("passed", [])
    assert outcome(repo, {"include/whole.h": "int weigh(void);\nint count(;\n"}) == ("failed", ["include/whole.h"])
    slots = {"config.h.in": "#define SLOTS 4\n", "src/main.c": main.replace("(0)", "(SLOTS)")}
    assert outcome(repo, slots) == ("inconclusive", [])
    assert check(configure(repo)) == ("passed", [])
    linking = {"CMakeLists.txt": CMAKE + generating + "target_link_libraries(rig\n  m)\n"}
    assert outcome(repo, linking | {"src/main.c": main.replace("(0)", "(0, 1)")}) == ("failed", ["src/main.c"])


def test_a_gcc_project_may_use_what_clang_rejects(repo):
    describe(repo.commit(FILES), "-I../include -Werror -Wlogical-op -Wof-a-later-gcc -fconserve-stack")
    nested = PUMP.replace("return n;", "int inner(void) { return n; } return inner();")
    assert outcome(repo, {"src/pump.c": nested}) == ("passed", [])
    assert repo.verify("src/pump.c")["verdict"] == "passed"
    reply = repo.write({"include/pump.h": "int prime(int n, int m);\n"}).verify("include/pump.h")
    assert (reply["verdict"], {each["file_path"] for each in reply["elsewhere"]}) == (
        "passed",
        {"src/main.c", "src/pump.c"},
    )
    assert outcome(repo, {"src/pump.c": PUMP.replace("n;", "n > 1 && n < 0;")}) == ("failed", ["src/pump.c"])


def test_generated_and_outside_headers_reach_a_stack_that_cannot_see_them(repo, tmp_path):
    library = tmp_path / "far away/include"
    (library / "far").mkdir(parents=True)
    (library / "far/Scale").write_text('#pragma once\n#include "../weights.h"\n')
    (library / "weights.h").write_text("#include <stddef.h>\nsize_t weigh(int n);\n")
    using = '#include <far/Scale>\n#include "config.h"\nint main(void) { return weigh(UNIT); }\n'
    repo.commit(FILES).write({"build/config.h": "#define UNIT 1\n"})
    describe(repo, f"-I ../include -I. -isystem '{library}'")
    assert outcome(repo, {"src/main.c": using}) == ("passed", [])
    assert outcome(repo, {"src/main.c": using.replace("UNIT", "UNIT, 2")}) == ("failed", ["src/main.c"])
    # The stack reads its own copy, so a header that is withheld is missing though it lies on the same disk.
    repo.write({"build/secrets.h": "#define PASSWORD 1\n"})
    assert outcome(repo, {"src/main.c": '#include "secrets.h"\n' + MAIN}) == ("inconclusive", [])
    (library / "weights.h").write_text("int weigh(int n, int unit);\n")
    assert outcome(repo, {"src/main.c": using.replace("UNIT", "UNIT, 2")}) == ("passed", [])
    (library / "far/Scale").unlink()
    assert outcome(repo, {"src/main.c": using}) == ("inconclusive", [])
    assert "The header far/Scale was not found" in said(repo)


def test_a_repository_cannot_have_other_files_sent_or_programs_run(repo, stack, tmp_path):
    (tmp_path / "notes").write_text("word_of_the_user\n")
    (tmp_path / "run").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    os.chmod(tmp_path / "run", 0o700)
    writing = f"-MD -MF {tmp_path}/a -Wp,-MD,{tmp_path}/b -fdump-tree-original={tmp_path}/c -aux-info {tmp_path}/d"
    flags = f"-I../include -I{tmp_path} -wrapper {tmp_path}/run -fplugin={tmp_path}/run -B{tmp_path} {writing}"
    describe(repo.commit(FILES), flags)
    assert outcome(repo, {"src/pump.c": UNUSED}) == ("passed", [])
    assert outcome(repo, {"src/pump.c": "#include <notes>\n" + PUMP}) == ("inconclusive", [])
    assert not list(stack.home.rglob("notes"))
    describe(repo, "-I../include", compiler=str(tmp_path / "run"))
    assert outcome(repo, {"src/pump.c": UNUSED}) == ("inconclusive", [])
    assert sorted(each.name for each in tmp_path.iterdir()) == ["notes", "repo", "run"]


def test_a_compiler_that_the_stack_lacks_is_named(repo):
    describe(repo.commit(FILES), "-I../include -mthumb", compiler="m68k-none-elf-gcc")
    assert outcome(repo, {"src/pump.c": UNUSED}) == ("inconclusive", [])
    assert "put m68k-none-elf-gcc on the PATH" in said(repo)


def test_cpp_is_followed_through_headers_templates_and_overloads(repo):
    program("g++")
    box = "#pragma once\nnamespace rig {\ntemplate <class T> int half(T n) { return n / 2; }\nint fill(int n);\n}\n"
    main = "#include <rig/box.hpp>\nint main() { return rig::half(rig::fill(2)); }\n"
    fill = "#include <rig/box.hpp>\nint rig::fill(int n) { return n; }\n"
    repo.commit({".gitignore": "build\n", "include/rig/box.hpp": box, "main.cpp": main, "fill.cpp": fill})
    describe(repo, "-I../include -std=c++14", "main.cpp", "fill.cpp", compiler="c++")
    overloaded = {"include/rig/box.hpp": box + "namespace rig { int fill(double n); }\n"}
    assert outcome(repo, {"include/rig/box.hpp": box.replace("T n", "T n, int by")}) == ("failed", ["main.cpp"])
    assert outcome(repo, {"main.cpp": main.replace("rig::fill(2)", '"text"')}) == ("failed", ["main.cpp"])
    assert outcome(repo, {"main.cpp": main + "template <class T> concept Any = true;\n"}) == ("failed", ["main.cpp"])
    assert outcome(repo, overloaded) == ("passed", [])
    assert outcome(repo, overloaded | {"main.cpp": main.replace("(2)", "(2.0)")}) == ("failed", ["main.cpp"])


def test_a_definition_in_a_header_counts_for_the_link(repo):
    kit = "int weigh(int n);\n#ifdef KIT\nint weigh(int n) { return n; }\n#endif\n"
    rig = '#include "pump.h"\n#include "kit.h"\nstatic inline int boot(void) {\n  return prime(1);\n}\n'
    sources = {"src/kit.c": '#define KIT\n#include "kit.h"\n', "src/main.c": MAIN.replace("prime(0)", "boot()")}
    repo.commit(FILES | sources | {"include/kit.h": kit, "include/rig.h": rig, "tests/old.c": "int n = weigh(1);\n"})
    describe(repo, "-I../include", "src/pump.c", *sources)
    assert outcome(repo, {"include/rig.h": rig.replace("prime(1)", "weigh(1)")}) == ("passed", [])
    repo.commit()
    assert outcome(repo, {"include/kit.h": kit.replace("weigh(int n) {", "mass(int n) {")}) == (
        "failed",
        ["src/main.c"],
    )


def test_with_no_database_only_what_no_flag_could_mend_fails(repo):
    repo.commit(FILES | {"CMakeLists.txt": CMAKE + STRICT + "add_definitions(-DSLOTS=4)\n"})
    assert "There is no compile_commands.json" in c.faults(repo.root)[0]
    assert outcome(repo, {"include/pump.h": "int prime(void);\n"}) == ("failed", ["src/main.c", "src/pump.c"])
    assert outcome(repo, {"src/main.c": MAIN.replace("(0)", "(SLOTS)")}) == ("inconclusive", [])
    assert outcome(repo, {"src/pump.c": UNUSED}) == ("inconclusive", [])
    assert outcome(repo, {"src/main.c": MAIN.replace("(0)", "(1)")}) == ("passed", [])
    assert "the flags were guessed. Run `cmake -S . -B build" in said(repo)
    repo.write({"build/compile_commands.json": "[{"})
    assert "build/compile_commands.json cannot be read" in c.faults(repo.root)[0]
    assert check(repo) == ("passed", [])
