"""What only the package for Windows has to get right. `./dev test-windows` runs these under Wine."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
from wine import DRIVE

ROOT = Path(__file__).parent.parent
HEARTH = ROOT / "samples" / "hearth"
REALM = ROOT / "samples" / "realm"
SYSTEM_LIBRARY = re.compile(r"(api-ms-win-.*|kernel32|advapi32|shell32|ole32|ntdll|ws2_32)\.dll", re.I)
UNFORMATTED = "a={b=c}\n"
FORMATTED = "a = { b = c }\n"


@pytest.fixture(autouse=True)
def only_for_windows(on_windows, monkeypatch, tmp_path):
    if not on_windows:
        pytest.skip("needs --windows")
    monkeypatch.chdir(tmp_path)


def run(*command, code=0, typed=""):
    done = subprocess.run(command, input=typed.encode(), capture_output=True, timeout=300)
    assert done.returncode == code, done.stdout + done.stderr
    return (done.stdout + done.stderr).decode()


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def as_on_windows(path):
    return (DRIVE + str(Path(path).absolute())).replace("/", "\\")


@pytest.fixture
def windows(bsm):
    return lambda *command, **options: run(bsm.with_name("windows"), *command, **options)


@pytest.fixture(scope="session")
def package(bsm, on_windows):
    if not on_windows:
        pytest.skip("needs --windows")
    return bsm.with_name("package").resolve()


@pytest.fixture(scope="session")
def programs(package, tmp_path_factory):
    """Those of tests/windows, built against the package as an engine is."""
    folder = tmp_path_factory.mktemp("programs")
    toolchain = ROOT / "cmake" / "windows" / "toolchain.cmake"
    options = ["-GNinja", f"--toolchain={toolchain}", f"-Dbsm_DIR={package}/lib/cmake/bsm"]
    run("cmake", "-S", ROOT / "tests" / "windows", "-B", folder, *options)
    run("cmake", "--build", folder)
    shutil.copytree(package / "bin", folder, dirs_exist_ok=True)
    return folder


def test_the_package_needs_only_windows(package):
    names = sorted(path.name for path in (package / "bin").iterdir())
    assert names == ["bsm.dll", "bsm.exe", "bsm_no_wasm.dll"]
    for name in names:
        needed = re.findall(r"DLL Name: (\S+)", run("llvm-objdump", "-p", package / "bin" / name))
        assert needed and [library for library in needed if not SYSTEM_LIBRARY.fullmatch(library)] == []


def test_the_library_exports_the_c_api_alone(package):
    header = (package / "include" / "bsm" / "runtime.h").read_text()
    exported = re.findall(r"Name: (\S+)", run("llvm-readobj", "--coff-exports", package / "bin" / "bsm.dll"))
    assert sorted(exported) == sorted(re.findall(r"^BSM_API [^(]*?(\w+)\(", header, re.M))


def test_linux_and_windows_play_the_same_game(bsm, native_bsm):
    def checksums(program, *options):
        commands = ["--commands", HEARTH / "two_players.commands"]
        report = json.loads(run(program, "run", "linux.bsmb", *commands, "--format", "json", *options))
        return [day["checksum"] for day in report["days"]]

    run(native_bsm, "build", HEARTH, "-o", "linux.bsmb")
    run(bsm, "build", HEARTH, "-o", "windows.bsmb")
    assert Path("windows.bsmb").read_bytes() == Path("linux.bsmb").read_bytes()
    expected = checksums(native_bsm, "--days", "1000", "--save", "linux.sav")
    assert len(expected) == 1000
    assert checksums(bsm, "--days", "1000", "--save", "windows.sav") == expected
    assert Path("windows.sav").read_bytes() == Path("linux.sav").read_bytes()
    checksums(native_bsm, "--days", "400", "--save", "early.sav")
    assert checksums(bsm, "--load", "early.sav", "--days", "600") == expected[400:]


def test_the_second_sample_ends_alike(bsm, native_bsm):
    for program, save in [(native_bsm, "linux.sav"), (bsm, "windows.sav")]:
        run(program, "run", REALM, "--days", "1000", "--save", save)
    assert Path("windows.sav").read_bytes() == Path("linux.sav").read_bytes()


def test_a_wasm_mod_is_bundled_alike_but_not_run(bsm, native_bsm):
    game = ROOT / "tests" / "fixtures" / "game"
    for program, bundle in [(native_bsm, "linux.bsmb"), (bsm, "windows.bsmb")]:
        run(program, "build", game, "--mod", game / "mods" / "host", "-o", bundle)
    assert Path("windows.bsmb").read_bytes() == Path("linux.bsmb").read_bytes()
    assert "the mod `host` needs wasm" in run(bsm, "run", "windows.bsmb", "--days", "1", code=1)


def test_the_sample_engine_runs_against_the_library(bsm, native_bsm, windows, programs):
    run(bsm, "build", REALM, "-o", "realm.bsmb")
    typed = "play alba\nlanguage german\nevents\nanswer 1 fill_the_treasury\nwait 100\nsave days.sav\n"
    played = windows(programs / "engine.exe", "realm.bsmb", typed=typed)
    assert "Die Schatzkammer füllen" in played
    saved = run(native_bsm, "run", "realm.bsmb", "--load", "days.sav", "--days", "0", "--format", "json")
    assert f"saved {json.loads(saved)['checksum']}" in played


def test_a_host_keeps_its_rounding_and_changes_no_result(bsm, windows, programs):
    run(bsm, "build", HEARTH, "-o", "hearth.bsmb")
    windows(programs / "rounding_host.exe", "hearth.bsmb")


@pytest.mark.parametrize(
    "folder", ["Мой мод 日本語 😀", "/".join(["a long name " + "n" * 50] * 6)], ids=["scripts", "long"]
)
def test_awkward_folders(bsm, folder):
    shutil.copytree(ROOT / "tests" / "base", folder)
    write(f"{folder}/events/événement.bsm", "}")
    report = json.loads(run(bsm, "check", as_on_windows(folder), "--format", "json", code=1))
    assert [found["file"] for found in report["diagnostics"]] == [f"{folder}/events/événement.bsm"]
    write(f"{folder}/events/événement.bsm", "")
    run(bsm, "build", folder, "-o", f"{folder}/игра.bsmb")
    run(bsm, "run", f"{folder}/игра.bsmb", "--days", "1")


def test_a_drive_letter_in_either_case_and_either_slash(bsm):
    write("mod/a.txt", "}")
    for path in [r"mod\a.txt", as_on_windows("mod"), "z" + as_on_windows("mod/a.txt")[1:]]:
        assert run(bsm, "check", "--syntax-only", path, code=1).startswith("mod/a.txt:1:1: error")


def test_a_rewritten_file_keeps_the_case_of_its_name(bsm):
    write("Events/Toll.txt", UNFORMATTED)
    run(bsm, "fmt", r"EVENTS\toll.TXT")
    assert {path.name: path.read_text() for path in Path("Events").iterdir()} == {"Toll.txt": FORMATTED}


@pytest.mark.parametrize("sharing", ["all", "no-deleting"])
def test_a_file_that_an_editor_holds_open(bsm, programs, sharing):
    write("mod/a.txt", UNFORMATTED)
    command = [bsm.with_name("windows"), programs / "hold_open.exe", "mod/a.txt", sharing]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as editor:
        assert editor.stdout.readline().strip() == b"open"
        run(bsm, "check", "--syntax-only", "mod")
        printed = run(bsm, "fmt", "mod/a.txt", code=0 if sharing == "all" else 1)
    assert ("another program holds it open" in printed) == (sharing != "all")
    left = {path.name: path.read_text() for path in Path("mod").iterdir()}
    assert left == {"a.txt": FORMATTED if sharing == "all" else UNFORMATTED}


def test_the_console_gets_colours_and_any_script(bsm):
    write("мод.txt", "}")
    terminal, device = pty.openpty()
    command = [bsm, "check", "--syntax-only", "мод.txt"]
    shown = b""
    with subprocess.Popen(command, stdin=device, stdout=device, stderr=device):
        while b"^" not in shown and select.select([terminal], [], [], 60)[0]:
            shown += os.read(terminal, 1000)
    assert "мод.txt".encode() in shown
    assert re.search(rb"\x1b\[[0-9;]*[39]1m(\x1b\[[0-9;?]*[a-zA-Z])*error", shown)


@pytest.mark.parametrize(
    ("key", "name"),
    [(r"HKCU\Software\Valve\Steam", "SteamPath"), (r"HKLM\Software\WOW6432Node\Valve\Steam", "InstallPath")],
)
def test_steam_and_documents_are_where_the_registry_says(bsm, windows, key, name):
    game = "Игры/Steam/steamapps/common/Crusader Kings III"
    logs = "Документы/Paradox Interactive/Crusader Kings III/logs"
    learnt = ROOT / "tests" / "fixtures" / "learnt"
    for source, target in [("game", f"{game}/game"), ("logs", logs), ("mod", "mod")]:
        shutil.copytree(learnt / source, target)
    write("mod/lint.bsm", "game = ck3")
    write("Игры/Steam/steamapps/appmanifest_1158310.acf", '"AppState" { "installdir" "Crusader Kings III" }')
    folders = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders"
    # Steam writes its folder in lower case.
    values = [
        (key, name, as_on_windows("Игры/Steam").lower()),
        (folders, "Personal", as_on_windows("Документы")),
    ]
    try:
        for parent, value, text in values:
            windows("reg", "add", parent, "/v", value, "/d", text, "/f")
        printed = subprocess.run([bsm, "check", "mod"], capture_output=True, text=True).stdout
    finally:
        for parent, value, _ in values:
            windows("reg", "delete", parent, "/v", value, "/f")
    assert f"Checked against Crusader Kings III in {game}/game and the logs in {logs}." in printed
