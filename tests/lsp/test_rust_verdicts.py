"""`check_change` and `lsp_verify` on Rust, with the real cargo."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstay_services.lsp.checks.rust.conditions import holds
from tests.support.crates import cargo, manifest
from tests.support.needs import program
from tests.support.repo import Repo

pytestmark = pytest.mark.languages

KIT = "pub fn weigh(n: u32) -> u32 {\n    n * 2\n}\n"
WIDER = KIT.replace("n: u32", "n: u32, _unit: u32")
CALLER = "pub fn post() -> u32 {\n    crate::kit::weigh(1)\n}\n"
FILES = {"Cargo.toml": manifest("shop"), "src/lib.rs": "pub mod kit;\n", "src/kit.rs": KIT}
FEATURES = {"Cargo.toml": manifest("shop", '[features]\ndefault = ["std"]\nstd = []\nextra = []\n')}
MOVED = "\npub fn twice(s: String) -> (String, String) {\n    (s, s)\n}\n"
UNUSED = KIT + "\nfn idle() {}\n"
NEEDLESS = KIT.replace("n * 2", "return n * 2;")
BROKEN = "pub fn broken() -> u32 {\n    absent()\n}\n"


@pytest.fixture(autouse=True)
def needs_cargo():
    program("cargo")


def ci(*commands, top="", machine="ubuntu-latest"):
    steps = "".join(f"      - run: {command}\n" for command in commands)
    return {".github/workflows/ci.yml": f"jobs:\n  a:\n    runs-on: {machine}\n{top}    steps:\n{steps}"}


def check(repo, files, edit):
    repo.commit(FILES | files).write(edit)
    return repo.client.call("check_change", {}, timeout=240)


def outcome(reply):
    return reply["verdict"], sorted({problem["file_path"] for problem in reply["new_problems"]})


@pytest.mark.parametrize(
    ("edit", "path", "words"),
    [
        ({"src/kit.rs": KIT + MOVED}, "src/kit.rs", "use of moved value"),
        ({"src/kit.rs": KIT + BROKEN}, "src/kit.rs", "cannot find function `absent`"),
        ({"src/kit.rs": KIT + "fn more( {\n"}, "src/kit.rs", "delimiter"),
        ({"src/kit.rs": None}, "src/lib.rs", "file not found for module"),
        ({"src/kit.rs": KIT + "pub use undeclared::Thing;\n"}, "src/kit.rs", "unresolved import"),
        ({"src/kit.rs": KIT.encode() + b"// caf\xe9\n"}, "src/kit.rs", "only UTF-8"),
        ({"src/kit.rs": KIT + 'pub const A: &str = include_str!("absent.txt");\n'}, "src/kit.rs", "absent.txt"),
        ({"Cargo.toml": manifest("shop", "[features\n")}, "Cargo.toml", ""),
        ({"Cargo.toml": manifest("shop", '[features]\na = ["absent"]\n')}, "Cargo.toml", "`absent`"),
        ({"Cargo.toml": manifest("shop", '[dependencies]\ngone.path = "gone"\n')}, "Cargo.toml", "gone"),
        ({"build.rs": 'fn main() {\n    panic!("wrong table");\n}\n'}, "build.rs", "wrong table"),
    ],
)
def test_what_cargo_rejects_fails(repo, edit, path, words):
    reply = check(repo, {}, edit)
    assert outcome(reply) == ("failed", [path]), reply
    assert words in reply["new_problems"][0]["message"]


USER = "fn main() {\n    shop::kit::weigh(1);\n}\n"
APP = {"app/Cargo.toml": manifest("app", '[dependencies]\nshop.path = ".."\n'), "app/src/main.rs": USER}
GATED = {"src/lib.rs": 'pub mod kit;\n#[cfg(feature = "extra")]\npub mod post;\n', "src/post.rs": CALLER}
MATRIX = "    env: {CARGO: cargo}\n    strategy:\n      matrix:\n        with: ['', extra]\n"


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("tests/a.rs", {"tests/a.rs": "#[test]\n" + USER}),
        (
            "examples/a b.rs",
            {
                "examples/a b.rs": USER,
                "Cargo.toml": manifest("shop", '[[example]]\nname = "a"\npath = "examples/a b.rs"\n'),
            },
        ),
        ("app/src/main.rs", APP | {"Cargo.toml": manifest("shop", '[workspace]\nmembers = ["app"]\n')}),
        ("app/src/main.rs", APP),
        ("src/post.rs", FEATURES | GATED),
        ("src/post.rs", FEATURES | GATED | {"Makefile": "test:\n\tcargo test --features extra\n"}),
        ("src/post.rs", FEATURES | GATED | ci('${{ env.CARGO }} test --features "${{ matrix.with }}"', top=MATRIX)),
    ],
    ids=["test", "example", "member", "second workspace", "no commands", "feature", "matrix"],
)
def test_a_break_is_found_wherever_the_project_builds_it(repo, path, files):
    assert outcome(check(repo, files, {"src/kit.rs": WIDER})) == ("failed", [path])
    reply = repo.write({"src/kit.rs": KIT.replace("* 2", "* 3")}).call("check_change")
    assert (reply["verdict"], reply["notes"], reply["checkers"][0][:14]) == ("passed", [], "cargo check 1.")


@pytest.mark.parametrize(
    ("files", "text", "verdict", "advised"),
    [
        ({}, UNUSED, "passed", True),
        (ci("cargo test", top="    env: {RUSTFLAGS: -Dwarnings}\n"), UNUSED, "failed", False),
        ({".cargo/config.toml": 'build.rustflags = ["-D", "dead-code", "-Clinker=absent"]\n'}, UNUSED, "failed", False),
        ({"Cargo.toml": manifest("shop", '[lints.rust]\ndead_code = "deny"\n')}, UNUSED, "failed", False),
        ({}, NEEDLESS, "passed", False),
        (ci("cargo clippy"), NEEDLESS, "passed", True),
        (ci("cargo +stable clippy --all-targets -- -D warnings"), NEEDLESS, "failed", False),
        (ci("cargo clippy -- -Dclippy::all"), NEEDLESS, "failed", False),
        (ci("cargo clippy -- -D warnings -A clippy::needless_return"), NEEDLESS, "passed", False),
        (ci("cargo fmt"), KIT.replace(" * ", "*"), "passed", False),
        (ci("cargo fmt --all -- --check"), KIT.replace(" * ", "*"), "failed", False),
        (
            ci("cargo fmt --check"),
            ("\ufeff" + KIT.replace("\n", "\r\n").replace("* 2", "* 3")).encode(),
            "passed",
            False,
        ),
    ],
)
def test_a_finding_fails_only_where_the_project_would_reject_it(repo, files, text, verdict, advised):
    reply = check(repo, files, {"src/kit.rs": text})
    assert (reply["verdict"], bool(reply["advisories"])) == (verdict, advised), reply


def test_an_old_warning_is_not_blamed_until_the_project_starts_to_deny_it(repo):
    reply = check(repo, {"src/kit.rs": UNUSED}, {"src/kit.rs": "// Remark.\n" + UNUSED})
    assert (reply["verdict"], reply["advisories"]) == ("passed", [])
    assert outcome(repo.write(ci("RUSTFLAGS=-Dwarnings cargo build")).call("check_change")) == (
        "failed",
        ["src/kit.rs"],
    )


def test_the_baseline_and_the_snapshot_never_answer_for_each_other(repo):
    repo.commit(FILES | ci("RUSTFLAGS=-Dwarnings cargo build") | {"src/kit.rs": UNUSED})
    for text, verdict in [(UNUSED + BROKEN, "failed"), (UNUSED + "\n", "passed"), (UNUSED + "fn b() {}\n", "failed")]:
        assert repo.write({"src/kit.rs": text}).call("check_change")["verdict"] == verdict


def test_an_old_finding_of_a_further_build_is_not_blamed(repo):
    files = ci("cargo clippy -- -D warnings") | {"src/kit.rs": NEEDLESS}
    assert outcome(check(repo, files, {"src/kit.rs": "// Remark.\n" + NEEDLESS})) == ("passed", [])


def test_an_old_error_is_not_blamed_but_may_hide_a_new_one(repo):
    reply = check(repo, {"src/kit.rs": KIT + BROKEN}, {"src/kit.rs": "// Remark.\n" + KIT + BROKEN})
    assert (reply["verdict"], "absent" in reply["reason"]) == ("inconclusive", True)


def gated(condition, code=BROKEN):
    return {"src/kit.rs": f"{KIT}\n#[cfg({condition})]\n{code}"}


IN_MACRO = "macro_rules! all { ($($t:tt)*) => { $($t)* } }\nall! {\n#[cfg(windows)]\npub fn a() {\n    absent()\n}\n}\n"
NIGHTLY = {"src/lib.rs": '#![cfg_attr(feature = "extra", feature(test))]\npub mod kit;\n'}
WINDOWS = {"src/lib.rs": "pub mod kit;\n#[cfg(windows)]\nmod win;\n", "src/win/mod.rs": "mod a;\n", "src/win/a.rs": ""}


@pytest.mark.parametrize(
    ("files", "edit", "verdict", "words"),
    [
        (FEATURES, gated('feature = "extra"'), "failed", "absent"),
        (FEATURES | ci("cargo test"), gated('feature = "extra"'), "passed", "absent"),
        (FEATURES | ci("cargo check --no-default-features"), gated('not(feature = "std")'), "failed", "absent"),
        (FEATURES, gated('not(feature = "std")'), "failed", "absent"),
        (gated("windows", "fn a() {\n    b();\n}\n"), gated("windows", "fn a() {\n}\n"), "passed", "cfg(windows)"),
        (FEATURES | ci("cargo hack check --each-feature"), gated('feature = "extra"'), "failed", "absent"),
        (ci("cargo test"), gated("windows"), "passed", "src/kit.rs:6 is under `cfg(windows)`"),
        (ci("cargo test"), {"src/kit.rs": KIT + IN_MACRO}, "passed", "`cfg(windows)`"),
        (ci("cargo test", machine="macos-14"), gated('target_os = "macos"'), "inconclusive", "rustup target add"),
        (ci("cargo test", machine="windows-2022") | WINDOWS, {"src/win/a.rs": BROKEN}, "inconclusive", "cfg(windows)"),
        (
            ci("cargo test", machine="windows-2022") | WINDOWS | {"src/win/a.rs": CALLER},
            {"src/kit.rs": WIDER},
            "passed",
            "src/win/a.rs:2",
        ),
        (FEATURES | NIGHTLY, gated('feature = "extra"', "pub fn a() {}\n"), "inconclusive", "stable release"),
        ({}, {"src/stray.rs": BROKEN}, "passed", "No crate includes src/stray.rs"),
        ({"benches/a.rs": "#![feature(test)]\n"}, {"src/kit.rs": KIT + "\n"}, "passed", "needs a nightly"),
    ],
)
def test_changed_code_that_a_build_leaves_out_is_compiled_or_named(repo, files, edit, verdict, words):
    reply = check(repo, files, edit)
    assert (reply["verdict"], words in str(reply)) == (verdict, True), reply


def test_code_that_was_compiled_gets_no_note(repo):
    script = {"build.rs": 'fn main() {\n    println!("cargo:rustc-cfg=modern");\n}\n'}
    text = "".join(
        f"#[cfg({each})]\npub fn f{n}() {{}}\n" for n, each in enumerate(["test", "not(test)", "unix", "modern"])
    )
    reply = check(repo, script, {"src/kit.rs": text, "build.rs": script["build.rs"] + "const _: u8 = 0;\n"})
    assert (reply["verdict"], reply["notes"]) == ("passed", [])


CONDITIONS = st.recursive(
    st.sampled_from(["unix", "windows", 'feature = "a"', 'feature="b"', "test"]),
    lambda inner: (
        st.builds("not({})".format, inner)
        | st.builds("{}({})".format, st.sampled_from(["all", "any"]), st.lists(inner, max_size=3).map(", ".join))
    ),
    max_leaves=5,
)


@settings(max_examples=3)
@given(st.lists(CONDITIONS, min_size=30, max_size=30))
def test_a_condition_holds_just_where_the_compiler_finds_so(tmp_path_factory, conditions):
    is_set = {"unix", 'feature="a"'}.__contains__
    text = "".join(f"const _: () = assert!(cfg!({c}) == {str(holds(c, is_set)).lower()});\n" for c in conditions)
    command = [program("rustc"), "-", "--crate-type=lib", "--emit=metadata", '--cfg=feature="a"']
    done = subprocess.run(command, input=text, cwd=tmp_path_factory.mktemp("cfg"), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_files_that_the_tree_leaves_out_still_reach_the_compiler(repo, stack):
    files = {
        ".gitignore": "/src/made.rs\n/note.txt\n/sign.der\n",
        "src/lib.rs": """
            pub mod kit;
            pub mod made;
            pub const LOGO: &[u8; 6] = include_bytes!("../logo.png");
            pub const NOTE: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/note.txt"));
            """,
        "build.rs": 'fn main() {\n    assert_eq!(std::fs::read("table.bin").unwrap(), [0, 7]);\n}\n// "sign.der"\n',
        "sign.der": b"\0\1",
        "src/made.rs": "pub fn made() {}\n",
        "logo.png": b"\x89PNG\0\0",
        "table.bin": b"\0\7",
        "note.txt": "for my eyes only",
    }
    assert outcome(check(repo, files, {"src/kit.rs": "pub use crate::made::made;\n"})) == ("passed", [])
    assert not list(stack.home.rglob("sign.der"))
    assert {file.read_text().strip() for file in stack.home.rglob("note.txt")} == {""}
    reply = repo.write({"logo.png": None}).call("check_change")
    assert (reply["verdict"], "logo.png" in reply["reason"]) == ("inconclusive", True)


def test_a_lock_file_that_is_out_of_date_fails_only_under_locked(repo):
    repo.commit(FILES)
    cargo(repo.root, "generate-lockfile", "--offline")
    assert outcome(check(repo, {}, {"Cargo.toml": manifest("shop", version="0.2.0")})) == ("passed", [])
    assert outcome(repo.write(ci("cargo test --locked")).call("check_change")) == ("failed", ["Cargo.lock"])


def test_a_program_that_the_settings_name_is_not_run(repo):
    files = {".cargo/config.toml": '[build]\nrustc-wrapper = "absent"\n[env]\nSHOP = "open"\n'}
    assert outcome(check(repo, files, {"src/kit.rs": 'pub const SHOP: &str = env!("SHOP");\n'})) == ("passed", [])


def test_a_file_with_no_manifest_is_only_parsed(repo):
    reply = repo.commit({"a.rs": KIT}).write({"a.rs": KIT + BROKEN}).call("check_change")
    assert (reply["verdict"], "No Cargo.toml" in reply["reason"]) == ("inconclusive", True)
    assert outcome(repo.write({"a.rs": "fn a( {\n"}).call("check_change")) == ("failed", ["a.rs"])


def test_verify_finds_what_only_the_compiler_sees(repo):
    repo.commit(FILES | {"src/lib.rs": "pub mod kit;\n" + CALLER})
    assert repo.verify("src/kit.rs")["verdict"] == "passed"
    for mistake, code in [(MOVED, "E0382"), (BROKEN, "E0425")]:
        reply = repo.verify("src/kit.rs", content=KIT + mistake)
        assert (reply["verdict"], [error["code"] for error in reply["errors"]]) == ("failed", [code])
    reply = repo.verify("src/kit.rs", content=WIDER)
    assert ([each["file_path"] for each in reply["elsewhere"]], "not done" in reply["warning"]) == (
        ["src/lib.rs"],
        True,
    )
    assert repo.commit({"src/stray.rs": BROKEN}).verify("src/stray.rs")["verdict"] == "inconclusive"
    assert repo.write(gated("windows")).verify("src/kit.rs")["verdict"] == "inconclusive"


def test_a_stack_with_no_rust_says_so(new_stack, tmp_path):
    with new_stack(PATH=tmp_path).client() as client:
        repo = Repo(tmp_path / "repo", client)
        for reply in (check(repo, {}, {"src/kit.rs": WIDER}), repo.verify("src/kit.rs")):
            assert (reply["verdict"], "cargo is not installed" in reply["reason"]) == ("inconclusive", True)


def test_a_rename_names_the_uses_that_the_server_cannot_see(repo):
    program("rust-analyzer")
    repo.commit(FILES | FEATURES | GATED | {"src/kit.rs": f'// To weigh.\n{KIT}pub const NAME: &str = "weigh";\n'})
    reply = repo.client.call("lsp_rename", {"symbol": "weigh", "new_name": "mass"}, timeout=240)
    assert (reply["files"], reply.get("note")) == (["src/kit.rs", "src/post.rs"], None)
    repo.append("src/lib.rs", "#[cfg(windows)]\nmod win {\n    use crate::kit::*;\n    const A: u32 = weigh(1);\n}\n")
    note = repo.call("lsp_rename", symbol="weigh", new_name="mass")["note"]
    assert note.endswith("leaves out, or in a macro: src/lib.rs:7.")
