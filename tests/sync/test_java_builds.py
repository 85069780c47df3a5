"""Which jars a build leads to, and that the stack reads the same build in what is sent."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstay.common.java import builds
from backstay.common.java.sent import Sent
from backstay.common.settings import ClientSettings
from backstay.common.snapshots import TREE
from backstay.sync.workspace import Workspace
from tests.support.java import Downloads, dependency, pom

JAR = b"PK\0\0"
EXCLUSION = "<exclusions><exclusion><groupId>*</groupId><artifactId>leaf</artifactId></exclusion></exclusions>"
MANAGED = f"<dependencyManagement><dependencies>{dependency('far:leaf:3')}</dependencies></dependencyManagement>"


def profile(activation):
    inside = f"<activation>{activation}</activation><dependencies>{dependency('far:leaf:1')}</dependencies>"
    return f"<profiles><profile>{inside}</profile></profiles>"


@pytest.fixture
def main_of(repo, tmp_path, monkeypatch):
    """Gives the main source set of some build files, as the stack reads it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("MAVEN_OPTS", "MAVEN_ARGS", "GRADLE_USER_HOME"):
        monkeypatch.delenv(name, raising=False)
    downloads = Downloads(tmp_path)
    for version in "123":
        downloads.add(f"far:leaf:{version}", JAR)
    optional = dependency("far:absent:1", "<optional>true</optional>")
    downloads.add("far:near:1", JAR, pom("far:near:1", ["far:leaf:1", optional]))
    downloads.add("far:mid:1", JAR, pom("far:mid:1", ["far:leaf:2", "far:deep:1"]))
    downloads.add("far:deep:1", JAR, pom("far:deep:1", ["far:mid:1"], "<name>S&oslash;ren</name>"))
    repo.commit({"src/main/java/A.java": "class A {}"})

    def read(files):
        workspace = Workspace(repo.write(files).root, tmp_path / "state", ClientSettings.load())
        tree = workspace.tree.scan()
        sent = workspace.dependencies.scan(tree.manifest, {})

        def text(path):
            snapshot, own = (tree, path.removeprefix(TREE)) if path.startswith(TREE) else (sent, path)
            return snapshot.read([snapshot.manifest[own]])[snapshot.manifest[own]].decode()

        return next(iter(builds.source_sets(Sent(tree.manifest, sent.manifest, text))), None)

    return read


def jars(source_set):
    return sorted(jar.rpartition("/")[2].removesuffix(".jar") for jar in source_set.jars)


@pytest.mark.parametrize(
    ("dependencies", "more", "expected"),
    [
        (["far:deep:1", "far:near:1"], "", ["deep-1", "leaf-1", "mid-1", "near-1"]),
        (["far:near:1"], MANAGED, ["leaf-3", "near-1"]),
        ([dependency("far:deep:1", EXCLUSION)], "", ["deep-1", "mid-1"]),
        (["far:leaf:[1,3)"], "", ["leaf-2"]),
        (["far:near:1", dependency("far:mid:1", "<scope>runtime</scope>")], "", ["leaf-1", "near-1"]),
        ([], profile("<jdk>[9,)</jdk>"), ["leaf-1"]),
        ([], profile("<jdk>1.6</jdk>"), []),
        ([], profile("<file><exists>${basedir}/src</exists></file>"), ["leaf-1"]),
        ([], profile("<property><name>release</name></property>"), []),
    ],
)
def test_maven_takes_the_nearest_version_that_is_not_ruled_out(dependencies, more, expected, main_of):
    found = main_of({"pom.xml": pom(dependencies=dependencies, more=more)})
    assert (jars(found), found.missing) == (expected, ())


def test_gradle_takes_the_highest_version(main_of):
    script = "dependencies {\n  api 'far:near:1'\n  api('far:deep:1') { because 'it is needed' }\n}\n"
    assert jars(main_of({"build.gradle": script})) == ["deep-1", "leaf-2", "mid-1", "near-1"]


def test_coordinates_cannot_lead_out_of_the_repository(main_of, tmp_path):
    (tmp_path / "1").mkdir()
    (tmp_path / "1/..-1.jar").write_bytes(JAR)
    found = main_of({"pom.xml": pom(dependencies=["far/../..:..:1"])})
    assert (found.jars, found.missing) == ((), ("far/../..:..:1",))


def test_no_script_is_too_odd_to_read(main_of):
    words = ["dependencies", "api", "project", "files", "platform", "libs.a", "include", "subprojects", "apply from:"]
    words += [*"{}()[]'\"$:,=;\n", "'far:leaf:1'", "':'", "'../..'", "name:", "sourceSets.main.java.srcDir", "/*"]

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(words), max_size=30).map(" ".join))
    def holds(script):
        found = main_of({"build.gradle": f"dependencies {{ {script} }}\n{script}", "settings.gradle": script})
        assert set(jars(found)) <= {"leaf-1"}

    holds()
