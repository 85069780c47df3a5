"""Crates reach a stack that has no network and does not know the user's cargo home."""

import gzip
import os
import re

import pytest

from backstay.sync.ecosystems import rust
from backstay.sync.ecosystems.rust_versions import accepts, lowest
from tests.support.crates import Registry, cargo, manifest
from tests.support.needs import program
from tests.support.repo import Repo

pytestmark = pytest.mark.languages

WEIGH = "pub fn weigh(n: u32) -> u32 {\n    n\n}\n"
USE = "pub fn post() -> u32 {\n    scales::weigh(1)\n}\n"
DERIVE = """
    use proc_macro::TokenStream;
    #[proc_macro]
    pub fn answer(_: TokenStream) -> TokenStream { "pub fn answer() -> u32 { 42 }".parse().unwrap() }
"""


@pytest.fixture
def registry(repo, tmp_path, monkeypatch):
    """The stack is running by now, so only the client gets this home."""
    program("cargo")
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    registry = Registry(tmp_path / "registry", tmp_path / "cargo")
    table = 'pub const TABLE: &[u8] = include_bytes!("table.bin");\n'
    registry.publish("units", {"src/lib.rs": table, "src/table.bin": b"\0\1"})
    registry.publish("scales", {"src/lib.rs": f"pub use units::TABLE;\n{WEIGH}"}, needs=["units"])
    yield registry
    registry.close()


def project(dependencies, ignored=""):
    settings = manifest("shop", f"[dependencies]\n{dependencies}\n")
    return {"Cargo.toml": settings, "src/lib.rs": USE, ".gitignore": f"/target\n{ignored}"}


def assert_is_judged_with_its_crates(repo):
    reply = repo.write({"src/lib.rs": USE.replace("(1)", "(2)")}).client.call("check_change", {}, timeout=240)
    assert (reply["verdict"], reply["notes"]) == ("passed", []), reply
    reply = repo.write({"src/lib.rs": USE.replace("(1)", "()")}).call("check_change")
    assert (reply["verdict"], "takes 1 argument" in reply["reason"]) == ("failed", True), reply
    assert rust.faults(repo.root) == []


@pytest.mark.parametrize("lock", ["tracked", "ignored", "absent"])
def test_crates_of_the_registry_are_sent(repo, registry, lock):
    cargo(repo.write(project('scales = "1"', "Cargo.lock" if lock == "ignored" else "")).root, "fetch")
    assert_is_judged_with_its_crates(repo.commit({"Cargo.lock": None} if lock == "absent" else {}))


def test_a_lock_file_in_the_first_format_is_read(repo, registry):
    files = project('scales = "1"')
    files["Cargo.toml"] = files["Cargo.toml"].replace('"2021"', '"2018"\nrust-version = "1.31"')
    cargo(repo.write(files).root, "fetch")
    assert "[metadata]" in repo.read("Cargo.lock")
    assert_is_judged_with_its_crates(repo.commit())


def test_a_crate_of_another_registry_is_sent(repo, registry):
    registry.publish("scales", {"src/lib.rs": WEIGH}, version="3.0.0")
    cargo(repo.write(project('scales = { version = "3", registry = "firm" }')).root, "fetch")
    assert_is_judged_with_its_crates(repo.commit())


@pytest.mark.parametrize("folder", ["vendor", "../shared"])
def test_a_folder_that_replaces_the_registry_is_sent(repo, registry, monkeypatch, tmp_path, folder):
    cargo(repo.write(project('scales = "1"')).root, "vendor", "--respect-source-config", folder)
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "empty"))
    replacement = f'source.crates-io.replace-with = "own"\nsource.own.directory = "{folder}"\n'
    assert_is_judged_with_its_crates(repo.commit({".cargo/config.toml": replacement}))


@pytest.mark.parametrize("source", ["git", "path"])
def test_a_member_of_another_repositorys_workspace_is_sent(repo, registry, tmp_path, source):
    inherits = '[package]\nname = "scales"\nversion.workspace = true\n[dependencies]\nunits.workspace = true\n'
    shared = 'package.version = "1.0.0"\ndependencies.units = "1"\n'
    other = Repo(tmp_path / "other", repo.client).commit(
        {
            "Cargo.toml": f'[workspace]\nmembers = ["crates/*"]\n{shared}',
            "crates/scales/Cargo.toml": inherits + 'inner.path = "../inner"\n',
            "crates/scales/src/lib.rs": "extern crate inner;\nextern crate units;\npub use inner::weigh;\n",
            "crates/inner/Cargo.toml": manifest("inner"),
            "crates/inner/src/lib.rs": WEIGH,
        }
    )
    cargo(repo.write(project('scales.path = "../other/crates/scales"', "Cargo.lock")).root, "fetch")
    if source == "git":
        # As `cargo fetch` would leave things. Debian's cargo cannot use git.
        address, commit = "https://example.invalid/other", other.git("rev-parse", "HEAD")
        origin = f'source = "git+{address}?branch=main#{commit}"\n'
        lock = re.sub(
            r'name = "(scales|inner)"\nversion = .*\n', lambda found: found[0] + origin, repo.read("Cargo.lock")
        )
        repo.write(project(f'scales = {{ git = "{address}", branch = "main" }}', "Cargo.lock") | {"Cargo.lock": lock})
        os.renames(other.root, tmp_path / "cargo/git/checkouts/other-0123456789abcdef" / commit[:7])
    assert_is_judged_with_its_crates(repo.commit())


def test_a_crate_that_is_not_downloaded_matters_only_where_it_is_built(repo, registry, tmp_path):
    registry.publish("windy", {"src/lib.rs": ""}, features=["gust"])
    windows = '[target."cfg(windows)".dependencies]\nwindy = { version = "1", features = ["gust"] }'
    cargo(repo.write(project(f'scales = "1"\n{windows}')).root, "check")
    assert_is_judged_with_its_crates(repo.commit())
    next((tmp_path / "cargo").rglob("scales-*.crate")).unlink()
    reply = repo.call("check_change")
    assert (reply["verdict"], "scales is not downloaded. Run `cargo fetch`" in reply["reason"]) == (
        "inconclusive",
        True,
    )
    assert rust.faults(repo.root) == [
        "These crates are not downloaded: scales. Run `cargo fetch` in the root of the repository."
    ]
    cargo(repo.root, "fetch")
    assert repo.call("check_change")["verdict"] == "failed"


@pytest.mark.parametrize("damage", ["header", "checksum"])
def test_a_damaged_archive_is_named_as_that(repo, registry, tmp_path, damage):
    cargo(repo.write(project('scales = "1"')).root, "fetch")
    archive = next((tmp_path / "cargo").rglob("scales-*.crate"))
    whole = archive.read_bytes()
    content = gzip.decompress(whole)
    # The last 8 bytes hold the checksum of what was packed.
    changed = content.replace(b"lib.rs", b"lob.rs") if damage == "header" else content.replace(b"weigh", b"weixh")
    archive.write_bytes(gzip.compress(changed)[:-8] + whole[-8:])
    reply = repo.commit().write({"src/lib.rs": USE.replace("(1)", "(2)")}).call("check_change")
    assert (reply["verdict"], "archive of the crate scales is damaged" in reply["reason"]) == ("inconclusive", True)


def test_an_error_with_no_words_fails(repo):
    program("cargo")
    repo.commit({"Cargo.toml": manifest("shop"), "src/lib.rs": "\n"})
    reply = repo.write({"src/lib.rs": 'compile_error!("");\n'}).call("check_change")
    assert (reply["verdict"], reply["new_problems"][0]["line"]) == ("failed", 1)


def test_an_upgrade_that_breaks_a_caller_fails(repo, registry):
    registry.publish("scales", {"src/lib.rs": WEIGH.replace("n: u32", "n: u32, _: u8")}, version="2.0.0")
    cargo(repo.write(project('scales = "1"')).root, "fetch")
    cargo(repo.commit().write(project('scales = "2"')).root, "fetch")
    reply = repo.call("check_change")
    assert (reply["verdict"], reply["new_problems"][0]["file_path"]) == ("failed", "src/lib.rs")


def test_navigation_reaches_crates_macros_and_the_standard_library(repo, registry):
    program("rust-analyzer")
    registry.publish("maker", {"src/lib.rs": DERIVE}, more="[lib]\nproc-macro = true\n")
    text = USE + "maker::answer!();\npub fn list() -> Vec<u32> {\n    vec![answer(), post()]\n}\n"
    cargo(repo.write(project('scales = "1"\nmaker = "1"') | {"src/lib.rs": text}).root, "fetch")
    repo.commit()

    def ask(tool, line, character):
        return repo.client.call(tool, {"filepath": "src/lib.rs", "line": line, "character": character}, timeout=240)

    (crate,) = ask("lsp_definition", 1, 13)["results"]
    assert (crate["origin"], crate["file_path"][-23:], crate["text"]) == (
        "dependency",
        "scales-1.0.0/src/lib.rs",
        WEIGH[:29],
    )
    assert ask("lsp_definition", 4, 18)["results"][0]["text"].startswith("pub struct Vec")
    assert "lsp_verify asks the compiler" in repo.call("lsp_diagnostics", filepath="src/lib.rs")["note"]
    assert "fn answer() -> u32" in str(ask("lsp_hover", 5, 10))
    assert [each["line"] for each in repo.call("lsp_references", symbol="post")["results"]] == [1, 6]


@pytest.mark.parametrize(
    ("requirement", "accepted", "refused"),
    [
        ("1.2", "1.9.0", "2.0.0"),
        ("0.2.3", "0.2.4", "0.3.0"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        ("~1.2.3", "1.2.9", "1.3.0"),
        ("1.*", "1.4.0+build-1", "2.0.0"),
        (">= 1.2, < 1.5", "1.4.9", "1.5.0"),
        ("*", "3.0.0", "3.0.0-rc.1"),
        ("=2.0.0-rc.1", "2.0.0-rc.1", "2.0.1"),
    ],
)
def test_requirements_are_read_as_cargo_reads_them(requirement, accepted, refused):
    assert [accepts(requirement, each) for each in (accepted, lowest(requirement), refused)] == [True, True, False]
