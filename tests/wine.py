"""Runs the package for Windows under Wine, and says which tests cannot run there."""

import os
import re
import shlex
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Wine shows the host's files as this drive.
DRIVE = "Z:"

# What a case's commands may need, and Windows or Wine lacks.
NEEDS = {
    r"\bln ": "links, which Wine does not show as such",
    r"\bmkfifo\b|/dev/(?!null)|/proc/|<\(|>\(": "the devices and pipes of Unix",
    r"\b(chmod|chown|umask)\b": "the permissions of Unix",
    r"\b(ulimit|taskset|kill|script -)": "the processes and terminals of Unix",
    r"\b(make|ninja)\b|packaging/install": "build tools that run on Windows",
}
NO_WASM = "was built without Wasmtime"


def unmet_need(description: str, commands: str) -> str | None:
    """Any other need is told in the case's description, as `Not on Windows: why`."""
    if told := re.search(r"^Not on Windows: (.*)", description, re.M):
        return told[1]
    return next((f"needs {need}" for mark, need in NEEDS.items() if re.search(mark, commands)), None)


def write_script(path: Path, settings: dict[str, str], *command: str | Path) -> None:
    # Wine gives a program WINEHOME as HOME, and hides the real one.
    line = shlex.join(["env", *(f"{name}={value}" for name, value in settings.items()), *map(str, command)])
    path.write_text(f'#!/bin/sh\nexport WINEHOME="$HOME"\nexec {line} "$@"\n', encoding="utf-8")
    path.chmod(0o755)


@contextmanager
def running(archive: Path, folder: Path) -> Iterator[Path]:
    """Gives a script that runs bsm. Beside it are `windows`, which runs any program, and `package`."""
    awkward = folder / "Мои программы"
    with zipfile.ZipFile(archive) as package:
        package.extractall(awkward)
    (folder / "package").symlink_to(awkward / archive.stem)
    settings = {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        "LC_ALL": "C.UTF-8",
        "DISPLAY": "",
    }
    write_script(folder / "bsm", settings, "wine", awkward / archive.stem / "bin" / "bsm.exe")
    write_script(folder / "windows", settings, "wine")

    def control(*command: str) -> None:
        # Wine's services live on, and would hold a pipe open.
        silent = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        subprocess.run(command, env=os.environ | settings | {"HOME": str(folder)}, check=True, **silent)

    (folder / "prefix").mkdir()
    control("wineserver", "--persistent")
    try:
        control("wine", "wineboot", "--init")
        yield folder / "bsm"
    finally:
        control("wineserver", "--kill")
