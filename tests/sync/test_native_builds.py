"""What the client makes of a C build's database and of cargo's downloads, without a compiler."""

import io
import json
import os
import tarfile
import zlib

from backstay.sync.ecosystems import c, rust
from tests.support.crates import manifest


def database(repo, source):
    return json.dumps([{"directory": str(repo.root), "file": source, "command": f"cc -c {source}"}])


def test_a_database_may_be_a_link_to_a_file_of_another_name(repo):
    repo.commit({"a.c": "", ".gitignore": "*.json\n"}).write({"flags/debug.json": database(repo, "a.c")})
    (repo.root / "compile_commands.json").symlink_to("flags/debug.json")
    assert c.faults(repo.root) == []


def test_only_a_builds_own_files_make_its_database_stale(repo):
    repo.commit({"lib/a.c": "", "lib/CMakeLists.txt": "", "lib2/CMakeLists.txt": "", ".gitignore": "build\n"})
    repo.write({"lib/build/compile_commands.json": database(repo, "lib/a.c")})
    later = (repo.root / "lib/build/compile_commands.json").stat().st_mtime + 10
    os.utime(repo.root / "lib2/CMakeLists.txt", (later, later))
    assert c.faults(repo.root) == []
    os.utime(repo.root / "lib/CMakeLists.txt", (later, later))
    assert c.faults(repo.root)[0].startswith("lib/CMakeLists.txt is newer")


def test_an_archive_that_breaks_off_inside_its_manifest_is_left_for_the_stack_to_name(repo, tmp_path, monkeypatch):
    text, packed = manifest("scales", "# Padding.\n" * 20_000, "1.0.0").encode(), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo("scales-1.0.0/Cargo.toml")
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text))
    deflater = zlib.compressobj(wbits=31)
    start = deflater.compress(packed.getvalue()[:200_000]) + deflater.flush(zlib.Z_FULL_FLUSH)
    cache = tmp_path / "cargo/registry/cache/any"
    cache.mkdir(parents=True)
    # No kind of block starts with these bits.
    (cache / "scales-1.0.0.crate").write_bytes(start + b"\xff" * 100)
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    repo.commit({"Cargo.toml": manifest("shop", '[dependencies]\nscales = "1"\n')})
    assert [fault for fault in rust.faults(repo.root) if "scales" in fault] == []
