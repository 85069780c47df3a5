import random

import pytest

from backstay.common.manifest import Manifest, difference
from backstay.common.snapshots import content_hash


def folders_in(files):
    return {path[:end] for path in files for end, letter in enumerate(path) if letter == "/"}


@pytest.mark.parametrize("seed", range(5))
def test_an_edited_manifest_is_what_a_plain_table_would_be(seed):
    chance, versions = random.Random(seed), [(Manifest(), {})]
    for _ in range(120):
        count = chance.choice([1, 2, 3, 80])
        paths = ["/".join(chance.choices(["a", "a.b", "é", "B"], k=chance.randint(1, 4))) for _ in range(count)]
        changed, removed = {path: chance.choice("xy") for path in paths[::3]}, paths[1:]
        start, plain_start = chance.choice(versions[-3:])
        new = start.edited(changed, removed)
        plain = {path: digest for path, digest in plain_start.items() if path not in removed} | changed
        assert (dict(new), dict(new.items()), len(new)) == (plain, plain, len(plain))
        assert [path in new for path in paths] == [path in plain for path in paths]
        assert (new.id, list(new)) == (Manifest.of(plain).id, list(Manifest.of(plain)))
        assert set(new.clashes_since(Manifest())) == folders_in(plain) & plain.keys()

        old, plain_old = chance.choice(versions[-6:])
        came, went = difference(old, new)
        assert (came.items(), set(went)) == (plain.items() - plain_old.items(), plain_old.keys() - plain.keys())
        assert (new.id == old.id) == (plain == plain_old)
        assert (new.paths_id == old.paths_id) == (plain.keys() == plain_old.keys())
        assert new.edited(dict.fromkeys(paths[:3] & plain.keys(), "z")).paths_id == new.paths_id
        assert old.moved_to(plain).id == new.id
        before, after = folders_in(plain_old), folders_in(plain)
        assert new.folders_since(old) == (sorted(after - before), sorted(before - after))
        versions.append((new, plain))


def test_the_id_is_made_as_documented():
    folder = content_hash(b"src/a.py\x001\0")
    expected = content_hash(f"a\x002\0z\x003\0src/\0{folder}\0".encode())
    assert Manifest.of({"src/a.py": "1", "z": "3", "a": "2"}).id == expected


def test_an_edit_hashes_only_the_folders_above_it(monkeypatch):
    old, hashed = Manifest.of({f"{a}/{b}/file": "x" for a in range(30) for b in range(30)}), []
    before = old.id
    monkeypatch.setattr("backstay.common.manifest.content_hash", lambda data: hashed.append(data) or content_hash(data))
    assert old.edited({"3/4/file": "y"}).id != before
    assert len(hashed) == 3
