"""check_change gives the command that the project's own runner takes, from the folder where it works."""

import pytest

SCRIPT, PYTHON = "test('a', () => {});\n", "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"
JAVA = "class CartTest {}\n"
CASES = {
    "jest beside vitest": (
        {"a/package.json": '{"devDependencies": {"jest": "*"}}', "b/package.json": '{"scripts": {"test": "vitest"}}'},
        {"a/x.test.js": SCRIPT, "b/y.test.js": SCRIPT},
        "(cd ./a && npx jest --runTestsByPath x.test.js) && (cd ./b && npx vitest run y.test.js)",
    ),
    "a configuration for each package": (
        {"package.json": '{"devDependencies": {"vitest": "*"}}', "packages/a/vitest.config.ts": ""},
        {"packages/a/src/x.test.js": SCRIPT},
        "(cd ./packages/a && npx vitest run src/x.test.js)",
    ),
    "playwright beside vitest": (
        {"package.json": '{"devDependencies": {"vitest": "*"}}', "playwright.config.ts": ""},
        {"e2e/x.spec.js": "import { test } from '@playwright/test';\n"},
        "npx playwright test e2e/x.spec.js",
    ),
    "bun": ({"package.json": '{"scripts": {"test": "bun test"}}'}, {"x.test.js": SCRIPT}, "bun test ./x.test.js"),
    "ava": ({"package.json": '{"devDependencies": {"ava": "*"}}'}, {"x.test.js": SCRIPT}, "npx ava x.test.js"),
    "go in a folder": (
        {"svc/go.mod": "module a\n"},
        {"svc/api/x_test.go": "package api\nfunc TestA(t *testing.T) {}\n"},
        "(cd ./svc && go test ./api)",
    ),
    "a module of Rust": (
        {"Cargo.toml": '[package]\nname = "a"\n'},
        {"src/parser/tests.rs": "#[test]\nfn a() {}\n"},
        "cargo test",
    ),
    "sbt": ({"build.sbt": ""}, {"src/test/scala/CartTest.scala": JAVA}, "sbt 'testOnly *CartTest'"),
    "a module of Maven": (
        {"pom.xml": "<project/>", "mvnw": "", "cart/pom.xml": "<project/>"},
        {"cart/src/test/java/CartTest.java": JAVA},
        "./mvnw test -Dtest=CartTest -Dsurefire.failIfNoSpecifiedTests=false",
    ),
    "a project of Gradle": (
        {"gradlew": "", "cart/build.gradle.kts": ""},
        {"cart/src/test/java/CartTest.java": JAVA},
        "(cd ./cart && ../gradlew test '--tests=*CartTest')",
    ),
    "minitest": (
        {"Gemfile": "gem 'minitest'\n"},
        {"test/x_test.rb": "x = 1\n"},
        "ruby -Ilib -Itest -e 'ARGV.shift(ARGV.size).each { |file| require File.expand_path(file) }' test/x_test.rb",
    ),
    "rails": (
        {"Gemfile": "gem 'minitest'\n", "bin/rails": ""},
        {"test/x_test.rb": "x = 1\n"},
        "bundle exec rails test test/x_test.rb",
    ),
    "rspec": ({"Gemfile": ""}, {"spec/x_spec.rb": "x = 1\n"}, "bundle exec rspec spec/x_spec.rb"),
    "django in a folder": (
        {"backend/manage.py": ""},
        {"backend/shop/tests.py": PYTHON},
        "(cd ./backend && python manage.py test shop.tests)",
    ),
    "pytest-django": (
        {"backend/manage.py": "", "requirements-dev.txt": "pytest-django\n"},
        {"backend/shop/tests.py": PYTHON},
        "(cd ./backend && python -m pytest shop/tests.py)",
    ),
    "django itself": (
        {"tests/runtests.py": "import django\n"},
        {"tests/basic/tests.py": PYTHON},
        "python tests/runtests.py basic.tests",
    ),
    "unittest": ({}, {"tests/test_x.py": PYTHON}, "python -m unittest tests.test_x"),
}


@pytest.mark.parametrize(("project", "tests", "command"), CASES.values(), ids=CASES)
def test_the_command_is_that_of_the_nearest_runner(repo, project, tests, command):
    assert repo.commit(project).write(tests).call("check_change")["test_command"] == command


def test_with_no_marker_there_is_no_command_and_a_note_says_how_to_add_one(repo):
    reply = repo.commit({"package.json": "{}"}).write({"x.test.js": SCRIPT}).call("check_change")
    assert reply["test_command"] == ""
    assert "No runner is known for x.test.js. Add a row for it to .backstay/runners.toml." in reply["notes"]
