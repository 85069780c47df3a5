"""One tiny project for each runner. `total` of 1 and 2 is 3; one test says so, and another has always failed."""

from pathlib import Path
from typing import NamedTuple

from tests.support.needs import cannot_run, program


class Project(NamedTuple):
    needs: str
    files: dict[str, str]
    # Its text has `a + b`, which the tests edit.
    source: str
    # The file and the name of the test that passes, and the line of its assertion.
    test: tuple[str, str, int]
    # A part of what that assertion says when the sum is -1.
    assertion: str


def python(folder, module, base):
    text = f"import {base}\nfrom shop.prices import total\nclass Prices({base}.TestCase):\n"
    text += "    def test_total(self):\n        self.assertEqual(total(1, 2), 3)\n"
    text += "    def test_old(self):\n        self.assertEqual(total(0, 0), 9)\n"
    source = {f"{folder}shop/__init__.py": "", f"{folder}shop/prices.py": "def total(a, b):\n    return a + b\n"}
    return source | {f"{folder}{module}": text}


MANAGE = """
import sys
from django.conf import settings
from django.core.management import execute_from_command_line
settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3"}}, INSTALLED_APPS=["shop"])
execute_from_command_line(sys.argv)
"""
SCRIPT_TEST = """{}
it("adds", () => {{
  assert.strictEqual(total(1, 2), 3);
}});
it("is old", () => assert.strictEqual(total(0, 0), 9));
"""
REQUIRES = 'const assert = require("node:assert"), { total } = require("./prices.js");'
IMPORTS = 'import assert from "node:assert"; import { it } from "vitest"; import { total } from "./prices.js";'


def script(name, header=REQUIRES, export="exports.total"):
    files = {
        "web/package.json": f'{{"devDependencies": {{"{name}": "*"}}}}' if name != "node" else "{}",
        "web/prices.js": f"{export} = (a, b) => a + b;\n",
        "web/prices.test.js": SCRIPT_TEST.format(header),
    }
    return Project(name, files, "web/prices.js", ("web/prices.test.js", "adds", 3), "-1")


JAVA_SOURCE, JAVA_TEST = "src/main/java/shop/Prices.java", "src/test/java/shop/PricesTest.java"
JAVA = {
    JAVA_SOURCE: "package shop;\npublic class Prices {\n  static int total(int a, int b) { return a + b; }\n}\n",
    JAVA_TEST: """
        package shop;
        public class PricesTest {
          @org.junit.Test public void adds() { org.junit.Assert.assertEquals(3, Prices.total(1, 2)); }
          @org.junit.Test public void old() { org.junit.Assert.assertEquals(9, Prices.total(0, 0)); }
        }
    """.lstrip("\n"),
}
DEBIAN_JARS = Path("/usr/share/maven-repo")


def version(folder):
    return [int(part) for part in folder.name.split(".") if part.isdigit()]


def pom():
    """With the plugins that Debian has, as Maven is to download nothing."""
    plugins = "".join(
        f"<plugin><artifactId>{folder.parent.name}</artifactId><version>{folder.name}</version></plugin>"
        for name in ("resources", "compiler", "surefire")
        for folder in sorted(DEBIAN_JARS.glob(f"org/apache/maven/plugins/maven-{name}-plugin/[0-9]*"), key=version)[-1:]
    )
    return f"""<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>
        <version>1</version><properties><maven.compiler.source>11</maven.compiler.source>
        <maven.compiler.target>11</maven.compiler.target></properties><dependencies><dependency><groupId>junit</groupId>
        <artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
        <build><plugins>{plugins}</plugins></build></project>"""


C_TEST = "#include <assert.h>\nint total(int a, int b);\nint main(void) {{ assert(total({}) == {}); }}\n"
PROJECTS = {
    "unittest": Project(
        "",
        python("", "tests/test_prices.py", "unittest"),
        "shop/prices.py",
        ("tests/test_prices.py", "Prices.test_total", 5),
        "-1 != 3",
    ),
    "django": Project(
        "django-admin",
        python("backend/", "shop/tests.py", "django.test") | {"backend/manage.py": MANAGE},
        "backend/shop/prices.py",
        ("backend/shop/tests.py", "Prices.test_total", 5),
        "-1 != 3",
    ),
    "vitest": script("vitest", IMPORTS, "export const total"),
    "jest": script("jest"),
    "mocha": script("mocha"),
    "node": script("node", f'{REQUIRES} const {{ it }} = require("node:test");'),
    "go": Project(
        "go",
        {
            "svc/go.mod": "module example.com/svc\n\ngo 1.21\n",
            "svc/api/prices.go": "package api\n\nfunc Total(a, b int) int { return a + b }\n",
            "svc/api/prices_test.go": 'package api\nimport "testing"\n'
            'func TestTotal(t *testing.T) { if n := Total(1, 2); n != 3 { t.Errorf("got %d", n) } }\n'
            'func TestOld(t *testing.T) { t.Run("sub", func(t *testing.T) { t.Error(Total(0, 0)) }) }\n',
        },
        "svc/api/prices.go",
        ("svc/api/prices_test.go", "TestTotal", 3),
        "got -1",
    ),
    "cargo": Project(
        "cargo",
        {
            "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
            ".gitignore": "Cargo.lock\n",
            "src/lib.rs": "pub mod prices;\n",
            "src/prices.rs": "pub fn total(a: i32, b: i32) -> i32 { a + b }\n#[cfg(test)]\nmod tests;\n",
            "src/prices/tests.rs": "use crate::prices::total;\n#[test]\n"
            "fn adds() { let n = total(1, 2); assert_eq!(n, 3); }\n#[test]\nfn old() { assert_eq!(total(0, 0), 9); }\n",
        },
        "src/prices.rs",
        ("src/prices/tests.rs", "prices::tests::adds", 3),
        "left: -1",
    ),
    "ctest": Project(
        "ctest",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(shop C)\nenable_testing()\n"
            "foreach(name test_prices test_old)\nadd_executable(${name} ${name}.c prices.c)\n"
            "add_test(NAME ${name} COMMAND ${name})\nendforeach()\n",
            "prices.c": "int total(int a, int b) { return a + b; }\n",
            "test_prices.c": C_TEST.format("1, 2", 3),
            "test_old.c": C_TEST.format("0, 0", 9),
        },
        "prices.c",
        ("test_prices.c", "test_prices", 3),
        "total(1, 2) == 3",
    ),
    "maven": Project(
        "mvn",
        JAVA
        | {"pom.xml": pom(), ".gitignore": "target\n", ".mvn/maven.config": f"-o\n-Dmaven.repo.local={DEBIAN_JARS}\n"},
        JAVA_SOURCE,
        (JAVA_TEST, "PricesTest.adds", 3),
        "expected:<3> but was:<-1>",
    ),
    "gradle": Project(
        "gradle",
        JAVA
        | {
            "build.gradle": "apply plugin: 'java'\n"
            "dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }\n"
        },
        JAVA_SOURCE,
        (JAVA_TEST, "PricesTest.adds", 3),
        "expected:<3> but was:<-1>",
    ),
}


def install(repo, monkeypatch, needs, folder="web"):
    """Make a runner the project's own, as its package manager would."""
    found = Path(program(needs)).resolve() if needs else None
    if needs == "django-admin":
        monkeypatch.setenv("VIRTUAL_ENV", str(found.parents[1]))
    if needs == "mvn" and not (DEBIAN_JARS / "org/apache/maven/plugins/maven-surefire-plugin").exists():
        cannot_run("Debian's Surefire is not installed; run: .ci/install --thorough")
    if needs in ("vitest", "jest", "mocha"):
        packages = repo.root / folder / "node_modules"
        (packages / ".bin").mkdir(parents=True)
        (packages / ".bin" / needs).symlink_to(found)
        (packages / needs).symlink_to(next(each for each in found.parents if each.parent.name == "node_modules"))
        repo.write({".git/info/exclude": "node_modules\n"})
