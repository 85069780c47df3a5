"""Java projects for tests: poms, and a user's downloaded jars."""

import subprocess
import tempfile
import zipfile
from pathlib import Path

from tests.support.needs import program


def dependency(coordinates, more=""):
    tags = zip(("groupId", "artifactId", "version"), coordinates.split(":"), strict=False)
    return f"<dependency>{''.join(f'<{tag}>{text}</{tag}>' for tag, text in tags)}{more}</dependency>"


def pom(coordinates="shop:shop:1", dependencies=(), more="", parent=""):
    own, inherited = (dependency(each)[len("<dependency>") : -len("</dependency>")] for each in (coordinates, parent))
    listed = "".join(each if each.startswith("<") else dependency(each) for each in dependencies)
    return (
        '<?xml version="1.0"?>\n<project xmlns="http://maven.apache.org/POM/4.0.0">\n<modelVersion>4.0.0</modelVersion>\n'
        f"{f'<parent>{inherited}</parent>' if parent else ''}{own}\n"
        f"<dependencies>{listed}</dependencies>\n{more}\n</project>\n"
    )


def plugin(name, settings):
    return f"<build><plugins><plugin><artifactId>{name}</artifactId>{settings}</plugin></plugins></build>"


def compiler(settings):
    return plugin("maven-compiler-plugin", f"<configuration>{settings}</configuration>")


def jars_of(classes):
    """For each `package.Class` and its members, a jar of that one class. One run of javac makes them all."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, jars = Path(scratch), {}
        for name, body in classes.items():
            package, _, own = name.rpartition(".")
            (folder / f"{own}.java").write_text(f"package {package}; public class {own} {body}")
        subprocess.run(
            [program("javac"), "--release", "8", "-nowarn", "-d", folder, *folder.glob("*.java")], check=True
        )
        for name in classes:
            with zipfile.ZipFile(folder / "made.jar", "w") as jar:
                jar.write(folder / (path := name.replace(".", "/") + ".class"), path)
            jars[name] = (folder / "made.jar").read_bytes()
        return jars


class Downloads:
    """Maven's local repository and Gradle's cache, in a home that the stack does not have."""

    def __init__(self, home):
        self.home = home

    def add(self, coordinates, jar=None, text=None, *, by_gradle=False):
        group, name, version = coordinates.split(":")
        for suffix, data in (("pom", (text or pom(coordinates)).encode()), ("jar", jar)):
            folder = self.home.joinpath(".m2/repository", *group.split("."), name, version)
            if by_gradle:
                folder = self.home.joinpath(
                    ".gradle/caches/modules-2/files-2.1", group, name, version, f"hash-{suffix}"
                )
            if data:
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{name}-{version}.{suffix}").write_bytes(data)
        return self
