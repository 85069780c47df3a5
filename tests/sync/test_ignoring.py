""".backstayignore means what the same text would mean to git."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from backstay.sync.tree import WorkingTree
from tests.support.repo import Repo

FILES = ["1.log", "a.log", "a ", "a", "!b", "#c", ":(top)x", "*", "d/a", "d/1.log", "d/e/a", "d/é.py", "D/f"]
PATTERNS = [
    *("[[:digit:]]*.log", "*.log", "a\\ ", "a  ", "/a", "\\!b", "\\#c", "#c", ":(top)x", "\\*", "[z-a]", "[", "\\"),
    *("d/", "d/*", "d/**", "**/e", "d/e/", "*/", "é.py", "!", "!a", "!d/", "!d/a", "!*.log", ""),
]


def scanned(root):
    return set(WorkingTree(root, {}, 10**9).scan().manifest) - {".backstayignore", ".gitignore"}


@pytest.mark.parametrize("in_git", [True, False])
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PATTERNS), max_size=5), st.sampled_from(["\n", "\r\n"]))
def test_the_same_files_are_left_out_as_by_git(repo, tmp_path, in_git, patterns, line_end):
    text = line_end.join(patterns).encode()
    judge = Repo(tmp_path / "judge", repo.client).write(dict.fromkeys(FILES, "x") | {".gitignore": text})
    repo.write(dict.fromkeys(FILES, "x") | {".backstayignore": text})
    for each in (judge, repo) if in_git else (judge,):
        each.git("init", "-q")
    assert scanned(repo.root) == set(judge.git("ls-files", "-oz", "--exclude-standard").split("\0")) & set(FILES)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lone_mark_cancels_nothing_and_no_rule_of_gits_undoes_ours(repo, encoding):
    repo.commit({"private/a.py": "", "a.py": "", ".gitignore": "!private/\n"})
    repo.write({".backstayignore": "private/\r\n!\r\n".encode(encoding)})
    assert scanned(repo.root) == {"a.py"}
