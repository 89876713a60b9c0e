"""Times the weekly day of samples/realm, on a full map, beside its twins in LuaJIT and C++."""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path

from bench.realm.world import grow, read
from bench.rules.run import Run, like_a_player, output, run_peer

HERE = Path(__file__).parent
WEEKS = 9
ONE = 100_000


def as_numbers(game: Path) -> Iterator[int]:
    """The world for the twins: each table's size, then their rows. Rows count from 1, and 0 is none."""
    tables = ["good", "job", "method", "market", "country", "province", "building", "pop"]
    sheets = {table: read(game, table) for table in [*tables, "law"]}
    serials = {"": 0} | {row["id"]: at for sheet in sheets.values() for at, row in enumerate(sheet, 1)}
    laws = {law["id"]: law for law in sheets["law"]}

    def raw(cell: str) -> int:
        return int(Decimal(cell or 0) * ONE)

    yield from (len(sheets[table]) for table in tables)
    yield from (raw(good["base_price"]) for good in sheets["good"])
    for job in sheets["job"]:
        yield raw(job["subsistence"])
        yield from (raw(job.get(f"need({good['id']})", "")) for good in sheets["good"])
    for method in sheets["method"]:
        yield from (serials[method["job"]], int(method["workers"]), serials[method["input"]])
        yield from (raw(method["uses"]), serials[method["output"]], raw(method["makes"]))
    for country in sheets["country"]:
        yield from (raw(country["gold"]), serials[country["market"]])
        yield raw(laws[country["law(taxation)"]]["tax_rate"])
        yield raw(laws[country["law(border)"]]["contagion"])
    for province in sheets["province"]:
        neighbors = province["neighbor"].split()
        yield from (serials[province["owner"]], raw(province["plague"]), len(neighbors))
        yield from (serials[neighbor] for neighbor in neighbors)
    for building in sheets["building"]:
        yield from (serials[building["location"]], serials[building["method"]], int(building["level"]))
    for pop in sheets["pop"]:
        yield from (serials[pop["location"]], serials[pop["job"]], int(pop["size"]))


def run_bsm(bsm: Path, bundle: Path, *options: object) -> Run:
    report = json.loads(output(bsm, "run", bundle, "--days", 7 * WEEKS + 1, "--format=json", *options))
    if report["errors"]:
        sys.exit(f"bench: {report['errors'][0]}")
    weekly = [day["ms"] for day in report["days"] if day["day"] % 7 == 0]
    return Run(min(weekly), int(Decimal(report["log"][-1]["text"]) * ONE))


def compare_weekly_day(build: Path, game: Path, rounds: int) -> None:
    """The twins have only the weekly systems, so the game loses its other rules."""
    (game / "systems" / "migration.bsm").unlink()
    for folder in "actions", "events":
        shutil.rmtree(game / folder)
    shutil.copytree(HERE / "game", game, dirs_exist_ok=True)
    bsm, bundle, numbers = build / "bsm", game / "game.bsmb", game / "world.numbers"
    output(bsm, "build", game, "-o", bundle)
    numbers.write_text(" ".join(map(str, as_numbers(game))))
    contenders = {
        "bsm": partial(run_bsm, bsm, bundle, "--threads=1", *like_a_player(bsm)),
        "bsm, 2 threads": partial(run_bsm, bsm, bundle, "--threads=2", *like_a_player(bsm)),
        "bsm, by row": partial(run_bsm, bsm, bundle, "--threads=1", "--instruction-set=none"),
        "C++": partial(run_peer, build / "bench" / "bsm_bench_realm", numbers, WEEKS),
        "LuaJIT, FFI": partial(run_peer, "luajit", HERE / "twin.lua", numbers, WEEKS),
    }
    runs = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    if len({run.result for each in runs for run in each.values()}) != 1:
        sys.exit(f"bench: the results disagree: {runs}")
    best = {name: min(each[name].ms for each in runs) for name in contenders}
    print("the best weekly day, and that time divided by bsm's")
    for name, ms in best.items():
        print(f"{name:16}{ms:8.2f} ms {ms / best['bsm']:5.2f}x")


def play_a_year(bsm: Path, game: Path) -> None:
    report = json.loads(output(bsm, "run", game, "--days=360", "--format=json", "--threads=1"))
    times = [day["ms"] for day in report["days"]]
    print(
        f"a year with every rule: {sum(times):.0f} ms, {max(times):.1f} on the slowest day, "
        f"{len(report['errors'])} script errors"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds bsm")
    parser.add_argument("--provinces", type=int, default=5_000, help="each has 40 pops and 3 buildings")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each, of which the best counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        grow(Path(folder), options.provinces)
        play_a_year(options.build / "bsm", Path(folder))
        compare_weekly_day(options.build, Path(folder), options.rounds)


if __name__ == "__main__":
    main()
