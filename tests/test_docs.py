"""Checks the examples in the docs; `./dev update` rewrites the output of their transcripts.

A `bsm` block whose first line is `# folder/file.bsm` is written to that file, and any other is only parsed.
A page that makes a project of its own is played from top to bottom, with its `console` blocks run as the
transcripts of test_files.py are. The files of any other page are laid over samples/hearth.
"""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from test_files import play

ROOT = Path(__file__).parent.parent
PAGES = [path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))] if path.exists()]
BLOCK = re.compile(r"^```(bsm|console)\n(.*?)\n```$", re.M | re.S)
FILE_NAME = re.compile(r"# (\S+\.bsm)\n")
PLAYED = {"architecture.md", "bytecode.md", "language.md", "reference.md", "testing.md", "tutorial.md"}


class Reader:
    """Follows a page as its reader would."""

    def __init__(self, bsm, folder):
        self.bsm = bsm
        self.folder = folder

    def run(self, *arguments, text=None):
        done = subprocess.run(
            [self.bsm, *arguments], cwd=self.folder, input=text, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def save(self, script):
        self.run("fmt", "-", text=script)
        if name := FILE_NAME.match(script):
            path = self.folder / name[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(script + "\n", encoding="utf-8")

    def type(self, transcript):
        played = []
        for command in re.split(r"^(?=\$ )", transcript, flags=re.M)[1:]:
            played.append(play(command, self.folder, self.bsm))
            if folder := re.fullmatch(r"\$ cd (\S+)\n?", command):
                self.folder /= folder[1]
        return "\n".join(played)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```bsm" in page.read_text("utf-8")], ids=lambda p: p.stem
)
def test_examples(page, tmp_path, bsm, update):
    text = page.read_text(encoding="utf-8")
    if "# project.bsm" not in text and "$ bsm init" not in text:
        shutil.copytree(ROOT / "samples" / "hearth", tmp_path, dirs_exist_ok=True)
    reader = Reader(bsm, tmp_path)

    def follow(block):
        if block[1] == "bsm":
            reader.save(block[2])
        elif page.name in PLAYED:
            return f"```console\n{reader.type(block[2])}\n```"
        return block[0]

    followed = BLOCK.sub(follow, text)
    if update:
        page.write_text(followed, encoding="utf-8")
    else:
        assert followed == text
    reader.run("check", *(["--deny-warnings"] if page.name in PLAYED else []))
