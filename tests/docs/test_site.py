"""The manual builds as a site, and what it names exists."""

import re
import subprocess
import sys

import pytest

from tests.support.hosts import CHECKOUT

PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md")]


@pytest.mark.slow
def test_mkdocs_builds_it_in_strict_mode(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_links_of_the_pages_outside_the_site_lead_somewhere():
    links = {link for page in CHECKOUT.glob("*.md") for link in re.findall(r"\]\(([^:)#]+)[)#]", page.read_text())}
    assert links and [link for link in links if not (CHECKOUT / link).exists()] == []


def test_every_command_that_a_page_names_exists():
    listed = set(re.findall(r"(?m)^#+ `backstay ([\w-]+)", (CHECKOUT / "docs/reference/commands.md").read_text()))
    named = {name for page in PAGES for name in re.findall(r"(?m)(?:`|^|\$ )backstay ([a-z][\w-]*)", page.read_text())}
    assert named - listed == set()
