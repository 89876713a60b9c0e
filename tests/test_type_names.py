"""Two libraries that give one name to different types link without a word, and then share its destructor."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
LIBRARIES = ["support", "frontend", "analysis", "backend", "runtime", "cli"]
LINE = re.compile(
    r"^namespace ?(?P<opens>[\w:]*) \{$|^(?P<closes>\} // namespace)"
    r"|^(?:class|struct|enum class) (?P<type>\w+)(?: final)?(?: : [^;{]+)? \{",
    re.M,
)


def test_no_two_types_share_a_name():
    files = defaultdict(list)
    for library in LIBRARIES:
        for path in [*(ROOT / library).rglob("*.h"), *(ROOT / library).rglob("*.cpp")]:
            namespaces = []
            for line in LINE.finditer(path.read_text(encoding="utf-8")):
                if line["closes"]:
                    namespaces.pop()
                elif not line["type"]:
                    namespaces.append(line["opens"])
                elif "" not in namespaces:
                    files["::".join([*namespaces, line["type"]])].append(str(path.relative_to(ROOT)))
    assert "bsm::Workspace" in files
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
