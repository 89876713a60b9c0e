"""Keeps the rule reference current, and every error and warning under test."""

import subprocess
from pathlib import Path

TESTS = Path(__file__).parent


def explain(bsm, *args):
    return subprocess.run([bsm, "explain", *args], capture_output=True, encoding="utf-8", check=True).stdout


def test_the_reference_is_current(bsm, update):
    page = TESTS.parent / "docs" / "rules.md"
    if update:
        page.write_text(explain(bsm, "--all"), encoding="utf-8")
    assert page.read_text(encoding="utf-8") == explain(bsm, "--all"), "run ./dev update"


def test_every_rule_has_a_file_test(bsm):
    printed = "".join(path.read_text(encoding="utf-8") for path in (TESTS / "files").rglob("*.test"))
    rules = [line.split()[:2] for line in explain(bsm).splitlines()]
    assert rules
    assert [name for name, level in rules if f": {level}[{name}]: " not in printed] == []
