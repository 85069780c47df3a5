"""`check_change` on Java, with the real javac."""

import os
import re
from pathlib import Path

import pytest

from backstay.sync.ecosystems import java
from tests.support.java import Downloads, compiler, dependency, jars_of, plugin, pom
from tests.support.needs import cannot_run, program
from tests.support.repo import Repo

pytestmark = pytest.mark.languages

MAIN, TEST = "src/main/java/shop/", "src/test/java/shop/"
CART = "package shop;\npublic class Cart {\n  public int total(int n) { return n; }\n}\n"
WIDER = CART.replace("int n)", "int n, int unit)")
POM_ONLY = "<packaging>pom</packaging>"


def source(name, members="", top="", package="shop"):
    return f"package {package};\n{top}\npublic class {name} {{\n  {members}\n}}\n"


def till(name="Till", package="shop"):
    return source(name, "int sum = new shop.Cart().total(1);", package=package)


def weighing(argument="1", name="Till"):
    return source(name, f"int grams = new Scale().weigh({argument});", "import far.scale.Scale;")


@pytest.fixture(scope="module")
def jars():
    return jars_of(
        {
            "far.base.Tool": "{ public int weigh(int n) { return n; } }",
            "far.scale.Scale": "extends far.base.Tool {}",
            "far.probe.Probe": "{}",
        }
    )


@pytest.fixture(autouse=True)
def downloads(stack, tmp_path, monkeypatch):
    program("javac")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("MAVEN_OPTS", "MAVEN_ARGS", "GRADLE_USER_HOME", "JAVA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return Downloads(tmp_path / "home")


def add_scale(downloads, jars, **where):
    downloads.add("far:base:1", jars["far.base.Tool"], **where)
    return downloads.add("far:scale:2", jars["far.scale.Scale"], pom("far:scale:2", ["far:base:1"]), **where)


def outcome(repo, edit, **arguments):
    """The verdict on this edit alone, and the files with problems."""
    repo.git("checkout", "-q", ".")
    repo.git("clean", "-qfd")
    reply = repo.write(edit).call("check_change", full=True, **arguments)
    return reply["verdict"], sorted({Path(problem["file_path"]).stem for problem in reply["new_problems"]})


def reason(repo):
    return repo.call("check_change")["reason"]


def test_an_edit_is_followed_to_all_that_it_breaks(repo):
    repo.commit(
        {
            "pom.xml": pom(),
            MAIN + "Cart.java": CART,
            MAIN + "Shop.java": source("Shop", "static Cart cart() { return null; }") + "class Hidden {}\n",
            MAIN + "Far.java": source("Far", "int sum = Shop.cart().total(1); Hidden hidden;"),
            MAIN + "Priced.java": "package shop;\ninterface Priced { int total(int n); }\n",
            MAIN + "Trolley.java": source("Trolley extends Cart implements Priced"),
            MAIN + "Old.java": source("Old", 'int wrong = "text";\nCart cart;'),
            TEST + "CartTest.java": till("CartTest"),
        }
    )
    assert outcome(repo, {MAIN + "Cart.java": WIDER}) == ("failed", ["CartTest", "Far", "Trolley"])
    assert outcome(repo, {MAIN + "Cart.java": CART.replace("return n;", "")}) == ("failed", ["Cart"])
    assert outcome(repo, {MAIN + "Cart.java": CART.replace("n; }", "n }")})[0] == "failed"
    assert outcome(repo, {MAIN + "Priced.java": None}) == ("failed", ["Trolley"])
    assert outcome(repo, {MAIN + "Shop.java": source("Shop", "static Cart cart() { return null; }")}) == (
        "failed",
        ["Far"],
    )
    assert outcome(repo, {MAIN + "New.java": source("New", "CartTest test;")}) == ("failed", ["New"])
    assert outcome(repo, {MAIN + "Cart.java": CART.replace("{\n", "{\n  int more;\n")}) == ("passed", [])
    assert outcome(repo, {MAIN + "Cart.java": CART.replace("return n", "return 2 * n")}) == ("passed", [])
    assert reason(repo) == "No new problems in 1 checked file."
    assert outcome(repo, {"src/test/resources/Broken.java": "class {"}) == ("passed", [])
    assert outcome(repo, {"pom.xml": pom().replace("</dependencies>", "")}) == ("failed", ["pom"])


def test_an_import_reaches_other_files_only_through_a_signature(repo):
    clock = source("Clock", "public Date now() { return null; }", "import java.util.Date;")
    broken = "package shop;\nclass Stray { int n = ; }\n"
    repo.commit({MAIN + "Clock.java": clock, MAIN + "Broken.java": broken})
    repo.commit({MAIN + "Till.java": source("Till", "void set() { new Clock().now().setTime(1); }")})
    more = clock.replace("import", "import java.util.List;\nimport").replace(
        "public Date", "private List<?> all;\npublic Date"
    )
    assert outcome(repo, {MAIN + "Clock.java": more}) == ("passed", [])
    assert reason(repo) == "No new problems in 1 checked file."
    repo.commit({MAIN + "Till.java": source("Till", "void set() { new Clock().now().toLocalDate(); }")})
    repo.commit({MAIN + "Clock.java": clock.replace("util", "sql")})
    assert outcome(repo, {MAIN + "Clock.java": clock}) == ("failed", ["Till"])


def test_modules_get_their_jars_through_parents_boms_and_one_another(repo, downloads, jars):
    managed = "<dependencyManagement><dependencies>{}</dependencies></dependencyManagement>"
    add_scale(downloads, jars).add("far:probe:1", jars["far.probe.Probe"])
    downloads.add("far:bom:1", text=pom("far:bom:1", more=POM_ONLY + managed.format(dependency("far:scale:2"))))
    imported = managed.format(dependency("far:bom:${bom}", "<type>pom</type><scope>import</scope>"))
    downloads.add("far:parent:1", text=pom("far:parent:1", more=POM_ONLY + imported))
    top = f"{POM_ONLY}<properties><bom>1</bom></properties><modules><module>core</module><module>app</module></modules>"
    probe = dependency("far:probe:1", "<scope>test</scope>")
    repo.commit(
        {
            "pom.xml": pom("shop:top:1", more=top, parent="far:parent:1"),
            "core/pom.xml": pom("shop:core", ["far:scale"], parent="shop:top:1"),
            "app/pom.xml": pom("shop:app", ["shop:core:${project.version}", probe], parent="shop:top:1"),
            "examples/pom.xml": pom("shop:demo:1", ["shop:core:1"]),
            f"core/{MAIN}Cart.java": CART,
            f"app/{MAIN}Till.java": till(),
            f"app/{MAIN}Desk.java": weighing(name="Desk"),
            f"examples/{MAIN}Demo.java": till("Demo"),
        }
    )
    probing = source("New", "far.probe.Probe probe;")
    assert outcome(repo, {f"core/{MAIN}Cart.java": WIDER}) == ("failed", ["Till"])
    assert outcome(repo, {f"app/{MAIN}Desk.java": weighing("2", "Desk")}) == ("passed", [])
    assert outcome(repo, {f"app/{MAIN}Desk.java": weighing('"2"', "Desk")}) == ("failed", ["Desk"])
    assert outcome(repo, {f"app/{TEST}New.java": probing}) == ("passed", [])
    assert outcome(repo, {f"app/{MAIN}New.java": probing}) == ("failed", ["New"])
    assert outcome(repo, {f"core/{MAIN}New.java": source("New", "Till till;")}) == ("failed", ["New"])
    assert outcome(repo, {"core/pom.xml": pom("shop:core", parent="shop:top:1")}) == ("failed", ["Desk"])
    assert java.faults(repo.root) == []


def test_a_jar_that_is_not_downloaded_is_named_with_the_cure_until_it_is(repo, downloads, jars):
    repo.commit(
        {"pom.xml": pom(dependencies=["far:scale:2"]), MAIN + "Till.java": weighing(), MAIN + "Cart.java": CART}
    )
    assert outcome(repo, {MAIN + "Cart.java": CART.replace("return n", "return m")}) == ("failed", ["Cart"])
    assert outcome(repo, {"pom.xml": pom(dependencies=["far:scale:2", "far:more:1"])}) == ("inconclusive", [])
    assert outcome(repo, {MAIN + "Till.java": weighing('"2"')}) == ("inconclusive", [])
    (fault,) = java.faults(repo.root)
    assert fault == "Of the dependencies of pom.xml, far:scale:2 has not been downloaded. Run `mvn test-compile`."
    for reply in (repo.call("check_change"), repo.verify(MAIN + "Till.java")):
        assert (fault in reply["reason"], reply["unresolved_imports"]) == (True, ["far.scale"])
    add_scale(downloads, jars)
    assert repo.call("check_change")["verdict"] == "failed"


def test_a_jar_that_is_too_large_is_named_with_the_setting(repo, downloads, jars, monkeypatch):
    add_scale(downloads, jars)
    monkeypatch.setenv("BACKSTAY_MAX_PACKAGE_FILE_BYTES", "1000")
    downloads.add("far:scale:2", jars["far.scale.Scale"] * 9)
    repo.commit({"pom.xml": pom(dependencies=["far:scale:2"]), MAIN + "Till.java": weighing()})
    assert outcome(repo, {MAIN + "Till.java": weighing("2")}) == ("inconclusive", [])
    assert "far:scale:2 was not sent, as it is larger than BACKSTAY_MAX_PACKAGE_FILE_BYTES" in reason(repo)


def test_the_newest_jdk_goes_on_past_an_error_too(new_stack, tmp_path):
    """The image has the JDK that jdtls runs on, and so does `.ci/install`."""
    if not (home := re.search(r"JAVA_HOME=(\S+)", Path(program("jdtls")).read_text(errors="replace"))):
        cannot_run("jdtls brings no JDK of its own")
    repo = Repo(tmp_path / "repo", new_stack(JAVA_HOME=home[1]).client())
    repo.commit({"pom.xml": pom(more=compiler("<release>25</release>")), MAIN + "Cart.java": CART})
    edit = {MAIN + "Cart.java": WIDER, MAIN + "Till.java": till(), MAIN + "Flow.java": source("Flow", "int f() {}")}
    assert outcome(repo, edit) == ("failed", ["Flow", "Till"])


def test_the_release_and_warnings_are_the_builds(repo, tmp_path):
    arguments = f"<arg>-Xlint:rawtypes</arg><arg>-Xplugin:Absent</arg><arg>-h</arg><arg>{tmp_path}/written</arg>"
    settings = f"<release>8</release><testRelease>11</testRelease><compilerArgs>{arguments}</compilerArgs>"
    strict = pom(more=compiler(settings + "<failOnWarning>true</failOnWarning>"))
    raw, later = (
        source("Raw", "java.util.List raw; native void f();"),
        source("New", "Object all = java.util.List.of();"),
    )
    repo.commit({"pom.xml": pom(more=compiler(settings)), MAIN + "Cart.java": CART})
    assert outcome(repo, {MAIN + "New.java": later}) == ("failed", ["New"])
    assert outcome(repo, {TEST + "New.java": later, MAIN + "Raw.java": raw}) == ("passed", [])
    repo.commit()
    assert outcome(repo, {"pom.xml": strict}) == ("failed", ["Raw"])
    assert not (tmp_path / "written").exists()
    assert outcome(repo, {"pom.xml": pom(more=compiler("<release>99</release>"))}) == ("inconclusive", [])
    assert "apt install openjdk-99-jdk-headless" in reason(repo)


def test_a_module_reads_only_what_it_requires(repo):
    descriptor, dated = "src/main/java/module-info.java", source("Dated", "java.sql.Date date;")
    repo.commit({"pom.xml": pom(), descriptor: "module shop { exports shop; }", MAIN + "Cart.java": CART})
    assert outcome(repo, {MAIN + "Dated.java": dated}) == ("failed", ["Dated"])
    assert outcome(repo, {MAIN + "Dated.java": dated, descriptor: "module shop { requires java.sql; }"}) == (
        "passed",
        [],
    )
    assert outcome(repo, {descriptor: "module shop { exports gone; }"}) == ("failed", ["module-info"])
    assert outcome(repo, {TEST + "CartTest.java": till("CartTest")}) == ("passed", [])


def test_generated_sources_are_read_while_they_are_current(repo):
    schema, generated = "src/main/proto/cart.proto", "target/generated-sources/protobuf/java/shop/Cart.java"
    build = pom(more=plugin("protobuf-maven-plugin", ""))
    repo.commit({".gitignore": "target\n", "pom.xml": build, schema: "message Cart {}", MAIN + "Till.java": till()})
    wrong = {MAIN + "Till.java": till().replace("(1)", "(1, 2)")}
    assert outcome(repo, wrong) == ("inconclusive", [])
    assert "protobuf-maven-plugin has generated no sources. Run `mvn test-compile`." in reason(repo)
    assert outcome(repo, wrong | {generated: CART}) == ("failed", ["Till"])
    os.utime(repo.root / generated, (0, 0))
    assert outcome(repo, wrong | {schema: "message Cart { int32 unit = 1; }"}) == ("inconclusive", [])
    assert repo.write({generated: WIDER}).call("check_change")["verdict"] == "passed"


def test_lombok_is_run_and_without_it_nothing_fails(repo, downloads):
    if not (lombok := Path("/usr/share/java/lombok.jar")).exists():
        cannot_run("Debian's liblombok-java is not installed")
    cart = source("Cart", "private int total;", "import lombok.Getter;\n@Getter")
    using = source("Till", "int sum = new Cart().getTotal();")
    provided = dependency("org.projectlombok:lombok:1", "<scope>provided</scope>")
    repo.commit({"pom.xml": pom(dependencies=[provided]), MAIN + "Cart.java": cart})
    assert outcome(repo, {TEST + "Till.java": using}) == ("inconclusive", [])
    downloads.add("org.projectlombok:lombok:1", lombok.read_bytes())
    assert outcome(repo, {TEST + "Till.java": using}) == ("passed", [])
    assert repo.verify(TEST + "Till.java")["verdict"] == "passed"
    repo.commit()
    assert outcome(repo, {MAIN + "Cart.java": cart.replace("total", "sum")}) == ("failed", ["Till"])
    reply = repo.verify(MAIN + "Cart.java")
    assert (reply["verdict"], [each["file_path"] for each in reply["elsewhere"]]) == ("passed", [TEST + "Till.java"])


def test_java_that_uses_the_projects_kotlin_does_not_fail_for_it(repo):
    repo.commit({"pom.xml": pom(), "src/main/kotlin/shop/Carts.kt": "package shop\nclass Cart\n"})
    assert outcome(repo, {MAIN + "Till.java": till()}) == ("inconclusive", [])
    assert "Cart, which is in src/main/kotlin/shop/Carts.kt" in reason(repo)
    assert outcome(repo, {MAIN + "Till.java": source("Till", "Trolley trolley;")}) == ("failed", ["Till"])


@pytest.mark.parametrize("dialect", ["groovy", "kotlin"])
def test_gradle_projects_get_their_jars_from_its_cache(dialect, repo, downloads, jars):
    add_scale(downloads, jars, by_gradle=True).add("far:probe:1", jars["far.probe.Probe"], by_gradle=True)
    scripts = {
        "groovy": {
            "settings.gradle": "include 'core',\n  'app' // 'gone'\n",
            "build.gradle": "ext { v = '1'\n  libs = [tools: [\"far:probe:$v\"]] }\n"
            "subprojects {\n  compileJava.options.release = 8\n}\n",
            "core/build.gradle": "dependencies {\n  api group: 'far', name: 'scale', version: '2'\n"
            "  implementation libs.tools\n}\n",
            "app/build.gradle": "dependencies { implementation project(':core') }\n",
        },
        "kotlin": {
            "settings.gradle.kts": 'include("core", "app")\n',
            "gradle/libs.versions.toml": '[versions]\nscale = "2"\n[libraries]\nfar-probe = "far:probe:1"\n'
            'far-scale = { module = "far:scale", version.ref = "scale" }\n[bundles]\nall = ["far-scale"]\n',
            "buildSrc/src/main/kotlin/shop.java.gradle.kts": "tasks.withType<JavaCompile> { options.release.set(8) }",
            "core/build.gradle.kts": "dependencies {\n  api(libs.bundles.all)\n  implementation(libs.far.probe)\n}\n",
            "app/build.gradle.kts": 'plugins { id("shop.java") }\ndependencies { implementation(projects.core) }\n',
        },
    }
    repo.commit(scripts[dialect] | {f"core/{MAIN}Cart.java": CART, f"app/{MAIN}Till.java": till()})
    probing = source("New", "far.probe.Probe probe;")
    assert outcome(repo, {f"core/{MAIN}Cart.java": WIDER}) == ("failed", ["Till"])
    assert outcome(repo, {f"app/{MAIN}Till.java": weighing(), f"core/{MAIN}New.java": probing}) == ("passed", [])
    assert outcome(repo, {f"app/{MAIN}New.java": probing}) == ("failed", ["New"])
    assert outcome(repo, {f"app/{MAIN}New.java": source("New", "Object all = java.util.List.of();")}) == (
        "failed",
        ["New"],
    )


def test_a_dependency_that_only_gradle_can_work_out_fails_nothing(repo):
    repo.commit({"build.gradle": "dependencies { implementation scaleFor(system) }", MAIN + "Cart.java": CART})
    assert outcome(repo, {MAIN + "Till.java": weighing()}) == ("inconclusive", [])
    assert "`implementation scaleFor(system)`" in reason(repo)


def test_with_no_build_the_jars_are_those_in_lib(repo, jars):
    files = {"lib/scale.jar": jars["far.scale.Scale"], "lib/base.jar": jars["far.base.Tool"]}
    repo.commit(files | {"src/shop/Cart.java": CART, "test/shop/Till.java": till(), "a/Main.java": "class Main {}"})
    assert outcome(repo, {"src/shop/Cart.java": WIDER}) == ("failed", ["Till"])
    assert outcome(repo, {"test/shop/Till.java": weighing(), "b/Main.java": "class Main {}"}) == ("passed", [])
    assert outcome(repo, {"test/shop/Till.java": weighing("")}) == ("failed", ["Till"])
    assert outcome(repo, {"src/shop/New.java": source("New", "far.probe.Probe probe;")}) == ("inconclusive", [])
