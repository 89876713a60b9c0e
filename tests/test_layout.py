"""Holds the tree to what docs/architecture.md says of it, and the docs to the tree."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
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


def includes(library):
    """Each source's path from the root, with each path that it includes."""
    return [
        (path.relative_to(ROOT), Path(included))
        for path in (ROOT / library).rglob("*")
        if path.suffix in (".h", ".cpp")
        for included in re.findall(r'^#include "(.*)"', path.read_text(encoding="utf-8"), re.M)
    ]


@pytest.mark.parametrize("library", MAY_INCLUDE)
def test_includes_point_one_way(library):
    assert (ROOT / library).is_dir()
    forbidden = MAY_INCLUDE.keys() - MAY_INCLUDE[library] - {library, "support"}
    assert [(path, other) for path, other in includes(library) if other.parts[0] in forbidden] == []


@pytest.mark.parametrize("library", sorted(MAY_INCLUDE.keys() - {"grammar"}))
def test_subfolders_form_no_cycle(library):
    """A header and its source at the top of a library count as one subfolder."""
    uses = defaultdict(set)
    for path, other in includes(library):
        if other.parts[0] == library:
            user, used = (Path(each.parts[1]).stem for each in (path, other))
            uses[user] |= {used} - {user}
    assert list(TopologicalSorter(uses).static_order())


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
