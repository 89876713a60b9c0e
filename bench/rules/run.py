"""Times bsm's rules beside LuaJIT, Lua and C++, checks that their results agree, and prints the ratios."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import batched
from pathlib import Path

HERE = Path(__file__).parent
DAYS = 9  # game/hooks/result.bsm takes the result on this day.
WORLDS = {
    "small": (20, 274, 10_000),
    "medium": (20, 2_736, 100_000),
    "large": (200, 27_357, 1_000_000),
    "huge": (2_000, 273_570, 10_000_000),
}
KINDS = {
    "row-parallel": ["formula", "condition", "sums", "event", "migration", "heavy"],
    "dependent": ["carry", "market"],
    "not tuned to": ["brackets", "patron", "relief"],
}
WORKLOADS = [workload for kind in KINDS.values() for workload in kind]
ROWS_IN_FILE = 1_000_000
JOBS = ["farmer", "worker", "clerk"]

Sizes = tuple[int, int, int]


@dataclass
class Run:
    ms: float
    result: int
    note: str = ""


def set_up(game: Path, countries: int, provinces: int, groups: int) -> None:
    """Copies the game, with the world that the peers make from the same generator."""
    state = 1

    def below(count: int) -> int:
        nonlocal state
        state = state * 48271 % 2147483647
        return state % count

    def country(c: int) -> str:
        return f"c{c},{below(50) / 100},{'no' if below(4) else 'yes'},p{below(provinces)}"

    def province(p: int) -> str:
        return f"p{p},{below(10) + 1},{(below(400) + 100) / 100},c{below(countries)},p{below(provinces)}"

    def pop(g: int) -> str:
        numbers = f"{below(1000) + 1},{below(10_000) / 100},{below(100) / 100}"
        job, place = (g % 3, g // 3) if g < 3 * provinces else (below(3), below(provinces))
        return f"g{g},{numbers},{JOBS[job]},p{place}"

    shutil.copytree(HERE / "game", game, dirs_exist_ok=True)
    for row, count, header in (
        (country, countries, "id,tax_rate,at_war,capital"),
        (province, provinces, "id,dev,wage,owner,destination"),
        (pop, groups, "id,size,wealth,literacy,job,location"),
    ):
        for number, some in enumerate(batched(range(count), ROWS_IN_FILE, strict=False)):
            sheet = game / "setup" / f"{number:03}" / f"{row.__name__}.csv"
            sheet.parent.mkdir(parents=True, exist_ok=True)
            sheet.write_text("\n".join([header, *map(row, some), ""]))


def output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def like_a_player(bsm: Path) -> list[str]:
    """Most players' processors have AVX2 and no more, so that is what is measured."""
    return ["--instruction-set=avx2"] if "avx2" in output(bsm, "run", "--help") else []


def run_peer(*command: object) -> Run:
    *times, result = output(*command).split()
    return Run(min(map(float, times[:-1])), int(result))


def run_bsm(bsm: Path, bundle: Path, *options: object) -> Run:
    dump = bundle.with_suffix(".json")
    report = json.loads(output(bsm, "run", bundle, "--days", DAYS, "--format=json", "--dump", dump, *options))
    if report["errors"]:
        sys.exit(f"bench: {report['errors'][0]}")
    with dump.open() as text:
        result = Decimal(re.findall(r'"result": ([-\d.]+)', text.read(200))[0])
    days = report["days"][:-1]
    moves = statistics.median(day["moves"]["requests"] for day in days)
    note = f"{moves:.0f} moves in {min(day['moves_ms'] for day in days):.2f} ms" if moves else ""
    return Run(min(day["ms"] for day in days), int(result * 100_000), note)


def measure(
    build: Path, game: Path, workload: str, sizes: Sizes, options: argparse.Namespace
) -> dict[str, Run]:
    bsm, bundle = build / "bsm", game / "game.bsmb"
    shutil.copytree(HERE / "workloads" / workload, game, dirs_exist_ok=True)
    output(bsm, "build", game, "-o", bundle)
    for path in game.glob(f"*/{workload}.bsm"):
        path.unlink()

    task = (workload, *sizes, DAYS)
    lua = HERE / "peer.lua"
    run_game = partial(run_bsm, bsm, bundle)
    contenders = {
        "bsm": partial(run_game, "--threads=1", *like_a_player(bsm)),
        "C++": partial(run_peer, build / "bench" / "bsm_bench_peer", *task),
        "LuaJIT": partial(run_peer, "luajit", lua, *task, "ffi"),
    }
    if not options.quick:
        contenders["LuaJIT -joff"] = partial(run_peer, "luajit", "-joff", lua, *task)
        contenders["Lua 5.4"] = partial(run_peer, "lua", lua, *task)
        if "avx512" in output(bsm, "run", "--help"):
            contenders["bsm AVX-512"] = partial(run_game, "--threads=1", "--instruction-set=avx512")
        contenders["bsm by row"] = partial(run_game, "--threads=1", "--instruction-set=none")
        contenders["bsm 2 threads"] = partial(run_game, "--threads=2", *like_a_player(bsm))
    # In turns, so that a slow spell of the machine does not fall on one of them alone.
    rounds = [{name: run() for name, run in contenders.items()} for _ in range(options.rounds)]
    if len({run.result for runs in rounds for run in runs.values()}) != 1:
        sys.exit(f"bench: the results of {workload} disagree: {rounds}")
    return {name: min((runs[name] for runs in rounds), key=lambda run: run.ms) for name in contenders}


def compare(build: Path, world: str, options: argparse.Namespace) -> None:
    workloads = options.workload or WORKLOADS
    print(f"\n{world} world: milliseconds on the best day, and that time divided by bsm's on one thread")
    ratios: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder)
        set_up(game, *WORLDS[world])
        for workload in workloads:
            runs = measure(build, game, workload, WORLDS[world], options)
            if workload == workloads[0]:
                print(" " * 10 + "".join(f"{name:>16}" for name in runs))
            own = runs["bsm"]
            cells = "".join(f"{run.ms:9.3f} {run.ms / own.ms:5.1f}x" for run in runs.values())
            print(f"{workload:10}{cells}  {own.note}".rstrip(), flush=True)
            ratios[workload] = [run.ms / own.ms for run in runs.values()]
    for kind, members in (KINDS | {"all": WORKLOADS}).items():
        if rows := [ratios[workload] for workload in members if workload in ratios]:
            means = "".join(f"{statistics.geometric_mean(each):15.2f}x" for each in zip(*rows, strict=True))
            print(f"{'mean':10}{means}  (geometric: {kind})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds bsm")
    parser.add_argument("--workload", action="append", choices=WORKLOADS, help="default: all")
    parser.add_argument("--world", action="append", choices=WORLDS, help="default: large and small")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each, of which the best counts")
    parser.add_argument("--quick", action="store_true", help="only bsm, C++ and LuaJIT")
    options = parser.parse_args()
    for world in options.world or ["large", "small"]:
        compare(options.build, world, options)


if __name__ == "__main__":
    main()
