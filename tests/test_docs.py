"""The examples in the README and the docs give what they show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from commands import run

import corewars
from corewars.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def each_block(language):
    found = [(page.name, block) for page in PAGES for block in blocks(page, language)]
    assert found
    return pytest.mark.parametrize("block", [pytest.param(b, id=name) for name, b in found])


@pytest.fixture(autouse=True)
def in_a_clone(tmp_path, monkeypatch):
    for folder in ("seeds", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_sessions(page):
    text = "\n".join(blocks(page, "pycon"))
    session = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(session).failed == 0


def test_the_packages_docstring():
    assert tuple(doctest.testmod(corewars)) == (0, 3)


@each_block("console")
def test_commands(block):
    command, _, shown = block.partition("\n")
    result = run(*shlex.split(command.removeprefix("$ corewars")))
    assert (result.returncode, result.stdout) == (0, shown)


@each_block("redcode")
def test_warriors(block):
    assert corewars.assemble(block, corewars.declared_ruleset(block) or "94").instructions


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_their_anchors_resolve(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert {page.resolve() for page in pages} <= {target for target, _ in links(readme)}


def test_every_command_is_documented():
    text = (ROOT / "docs/cli.md").read_text("utf-8")
    assert [name for name in app.list_commands(None) if f"`corewars {name}" not in text] == []


def test_the_presets_table_is_the_presets():
    text = (ROOT / "docs/battles.md").read_text("utf-8")
    for name, r in corewars.PRESETS.items():
        numbers = (r.core_size, r.max_cycles, r.max_processes, r.max_length, r.min_separation)
        assert re.search(rf"\| `{name}` \|[^|]+\| {' . '.join(map(str, numbers))} \|", text)
