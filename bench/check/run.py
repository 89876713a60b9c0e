"""Times `bsm check` on a mod beside the npm package jomini only reading it, and shows how checks scale."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
JOMINI = "jomini@0.10.0"
RUNS = 9
SCRIPT_FOLDERS = ["common", "events", "history", "in_game"]


@dataclass
class Cost:
    ms: float
    megabytes: float


def measure(*command: object) -> Cost:
    """The median wall time of whole runs, start-up included, and the peak memory."""
    times, peak = [], 0
    for _ in range(RUNS):
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(1000 * (time.perf_counter() - start))
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            raise SystemExit(f"bench: {command} failed")
        peak = max(peak, usage.ru_maxrss)
    return Cost(statistics.median(times), peak * 1024 / 1e6)


def jomini_ms(build: Path, files: list[Path]) -> float:
    """Without the start of Node.js and of jomini."""
    home = build / "bench" / "jomini"
    if not (home / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", str(home), JOMINI], check=True)
    listed = "\n".join(map(str, files))
    command = ["node", str(HERE / "jomini.mjs")]
    return statistics.median(
        float(
            subprocess.run(
                command, input=listed, cwd=home, check=True, stdout=subprocess.PIPE, text=True
            ).stdout
        )
        for _ in range(RUNS)
    )


def compare(build: Path, mod: Path, game: str | None) -> None:
    folders = [mod / name for name in SCRIPT_FOLDERS if (mod / name).is_dir()]
    files = [path for folder in folders for path in folder.rglob("*.txt")]
    size = sum(path.stat().st_size for path in files) / 1e6
    peer = jomini_ms(build, files)
    print(f"\n{mod.name}: {len(files)} files, {size:.1f} MB")
    print(f"{'jomini':14}{peer:8.0f} ms {size / peer * 1000:6.0f} MB/s")
    flags = ["--game", game] if game else []
    commands = {
        "--syntax-only": ["check", "--syntax-only", *folders],
        "check": ["check", mod, *flags],
        "cost": ["cost", mod, *flags],
    }
    for name, arguments in commands.items():
        own = measure(build / "bsm", *arguments)
        speed = f"{own.ms:8.0f} ms {size / own.ms * 1000:6.0f} MB/s {peer / own.ms:5.1f}x jomini"
        print(f"{name:14}{speed} {own.megabytes:6.0f} MB, {own.megabytes / size:.1f}x the source")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_mod(root: Path, files: int) -> None:
    """A Victoria 3 mod in which each file's events hang from a pulse, call rules and fire one another."""
    write(root / ".metadata/metadata.json", '{ "game_id": "victoria3" }')
    for f in range(files):
        names = [f"{f}_{i}" for i in range(20)]
        effects = (
            f"survey_{n} = {{ every_scope_state = {{ limit = {{ gdp > $N$ }} add_modifier = m }} }}"
            for n in names
        )
        events = (
            f"e.{n} = {{ type = country_event trigger = {{ NOT = {{ has_variable = v{n} }} }}\n"
            f"  immediate = {{ survey_{n} = {{ N = 5 }} add_treasury = 5 }}\n"
            f"  option = {{ name = a trigger_event = {{ id = e.{following} days = 30 }} }} }}"
            for n, following in zip(names, [*names[1:], "none"], strict=True)
        )
        write(root / f"common/scripted_effects/{f}.txt", "\n".join(effects))
        write(root / f"events/{f}.txt", "\n".join(events))
        write(root / f"common/on_actions/{f}.txt", f"on_yearly_pulse_country = {{ events = {{ e.{f}_0 }} }}")


def write_game(root: Path, rules: int) -> None:
    """A game with one file of each kind of rule."""
    write(root / "project.bsm", 'name = "Scale"')
    write(
        root / "schema/world.bsm",
        "country = { rows = 200 fields = { gold = number } collections = { land = province.owner } }\n"
        "province = { rows = 5000 fields = { dev = number owner = country } }",
    )
    texts = {
        "formulas": "f{0} = {{ every_land = {{ add = dev }} multiply = {0} }}",
        "effects": "pay{0} = {{ if = {{ limit = {{ gold < $N$ }} add_gold = f{0} save_scope_as = s{0} }} }}",
        "events": "e.{0} = {{ scope = country every = 365 immediate = {{ pay{0} = {{ N = 5 }} }} }}",
    }
    for folder, text in texts.items():
        write(root / folder / "all.bsm", "\n".join(map(text.format, range(rules))))


def scale(build: Path, what: str, make: Callable[[Path, int], None], count: int, *commands: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        roots = [Path(folder) / "usual", Path(folder) / "tenfold"]
        make(roots[0], count)
        make(roots[1], 10 * count)
        for command in commands:
            flags = ["-o", Path(folder) / "out.bsmb"] if command == "build" else []
            usual, tenfold = (measure(build / "bsm", command, root, *flags).ms for root in roots)
            times = f"{usual:5.0f} ms; ten times as many: {tenfold:5.0f} ms, {tenfold / usual:.1f}x"
            print(f"{command:6}{count:6} {what}: {times}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds bsm")
    parser.add_argument("mods", type=Path, nargs="*", help="mods of existing games; default: a generated one")
    parser.add_argument("--game", help="if the mods do not tell")
    options = parser.parse_args()
    for mod in options.mods:
        compare(options.build, mod.resolve(), options.game)
    if not options.mods:
        with tempfile.TemporaryDirectory() as folder:
            write_mod(Path(folder) / "generated", 1000)
            compare(options.build, Path(folder) / "generated", None)
    sample = measure(options.build / "bsm", "check", HERE.parent.parent / "samples" / "hearth")
    print(f"\ncheck of samples/hearth: {sample.ms:.1f} ms")
    scale(options.build, "sets of files", write_mod, 100, "check", "cost")
    scale(options.build, "sets of rules", write_game, 2000, "check", "cost", "build")


if __name__ == "__main__":
    main()
