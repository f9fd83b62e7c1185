"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("engine/games/*/*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/learning.md"])
def test_the_python_examples_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("".join(re.findall(r"```python\n(def [^`]*)", (ROOT / page).read_text("utf-8"))))
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert tried > 0
    assert failed == 0


@pytest.mark.parametrize("line", re.findall(r"^\$ tilefish (.*)", PAGES[0].read_text("utf-8"), re.MULTILINE))
def test_the_readme_s_commands_run(line, tmp_path):
    assert subprocess.check_output([sys.executable, "-m", "tilefish.cli", *shlex.split(line)], cwd=tmp_path).strip()


def test_every_link_leads_to_a_file():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_link_to_a_section_finds_its_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\(([^):#]*)#([^)]+)", page.read_text("utf-8"))]
    assert links
    assert [(page.name, name) for page, file, name in links if name not in anchors(page.parent / (file or page))] == []
