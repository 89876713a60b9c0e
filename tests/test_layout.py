"""Holds the tree to what docs/architecture.md says of it, and the docs to the tree."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_INCLUDE = {
    "support": set(),
    "grammar": set(),
    "frontend": {"grammar"},
    "analysis": {"frontend"},
    "runtime": set(),
    "backend": {"frontend", "runtime"},
    "cli": {"frontend", "analysis", "backend", "runtime"},
}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("library", MAY_INCLUDE)
def test_includes_point_one_way(library):
    sources = [path for path in (ROOT / library).rglob("*") if path.suffix in (".h", ".cpp")]
    assert sources
    for path in sources:
        included = set(re.findall(r'^#include "(\w+)/', path.read_text(encoding="utf-8"), re.M))
        assert included & MAY_INCLUDE.keys() <= MAY_INCLUDE[library] | {library, "support"}, path


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
