"""Runs the file tests under tests/files; `./dev update` rewrites their expected output.

A .test file holds cases. `=== name` starts one, and text after that line describes it. Each `--- path`
section is a file, laid over a copy of tests/base; `--- path escaped` reads \\xNN, \\r and \\n escapes.
The last section, `--- shell`, is a transcript: each `$ command` (continued by `> ` lines) runs in bash
with bsm and jq on the path and the checkout in $ROOT, and is followed by what it prints and, unless
that is 0, its `[exit code]`. Times are shown as `<time> ms`, and the case's folder as `<dir>`.
Under Wine a case is skipped if it needs what is not there; see wine.py.
"""

import codecs
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import wine

TESTS = Path(__file__).parent
CASE = re.compile(r"^=== (\S+)\n(.*?)^--- shell\n(.*?)\n*(?=^=== |\Z)", re.M | re.S)
COMMAND = re.compile(r"^\$ (.*\n(?:> .*\n)*)", re.M)
TIME = re.compile(r" *\b\d+(\.\d+)? ms\b")


def cases():
    for path in sorted((TESTS / "files").rglob("*.test")):
        text = path.read_text(encoding="utf-8")
        names = [case[1] for case in CASE.finditer(text)]
        assert names == re.findall(r"^=== (.*)", text, re.M), f"{path}: a case lacks its `--- shell`"
        assert len(names) == len(set(names)), f"{path}: two cases share a name"
        for name in names:
            yield pytest.param(path, name, id=f"{path.relative_to(TESTS / 'files').with_suffix('')}/{name}")


def write_files(folder, sections):
    shutil.copytree(TESTS / "base", folder, dirs_exist_ok=True)
    for section in re.split(r"^--- ", sections, flags=re.M)[1:]:
        title, _, body = section.partition("\n")
        path = folder / title.removesuffix(" escaped")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            codecs.escape_decode(body.encode())[0] if title.endswith(" escaped") else body.encode()
        )


def play(transcript, folder, bsm):
    environment = os.environ | {
        "PATH": f"{bsm.parent}{os.pathsep}{os.environ['PATH']}",
        "ROOT": str(TESTS.parent),
    }
    played = ""
    for command in COMMAND.finditer(transcript + "\n"):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command[1].replace("\n> ", "\n")],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=300,
        )
        printed = done.stdout.decode(errors="backslashreplace").replace("\r", "\\r")
        printed = TIME.sub(" <time> ms", printed)
        printed = re.sub(f"({wine.DRIVE})?{re.escape(str(folder))}", "<dir>", printed)
        played += command[0] + printed + ("\n" if printed and not printed.endswith("\n") else "")
        played += f"[exit {done.returncode}]\n" if done.returncode else ""
    return played.rstrip("\n")


@pytest.mark.parametrize(("path", "name"), list(cases()))
def test_file(path, name, tmp_path, bsm, on_windows, update):
    text = path.read_text(encoding="utf-8")
    case = next(case for case in CASE.finditer(text) if case[1] == name)
    if on_windows and (need := wine.unmet_need(case[2], "".join(COMMAND.findall(case[3] + "\n")))):
        pytest.skip(need)
    write_files(tmp_path, case[2])
    played = play(case[3], tmp_path, bsm)
    assert played, "the case runs no command"
    if on_windows and played != case[3] and wine.NO_WASM in played:
        pytest.skip("runs wasm")
    if update:
        path.write_text(text[: case.start(3)] + played + text[case.end(3) :], encoding="utf-8")
    else:
        assert played == case[3]
