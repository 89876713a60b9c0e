"""Copies samples/realm to a folder, and grows its world to the size of a full map."""

import argparse
import csv
import random
import shutil
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "samples" / "realm"
PROVINCES_OF_A_COUNTRY = 25
COUNTRIES_OF_A_MARKET = 2
POPS_OF_A_PROVINCE = 40
BUILDINGS_OF_A_PROVINCE = 3
MAP_WIDTH = 50

Sheet = list[dict[str, str]]


def read(game: Path, table: str) -> Sheet:
    with (game / "setup" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write(game: Path, table: str, rows: Sheet) -> None:
    with (game / "setup" / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
        sheet = csv.DictWriter(file, rows[0])
        sheet.writeheader()
        sheet.writerows(rows)


def neighbors(province: int, provinces: int) -> list[int]:
    """The map is a grid."""
    beside = [other for other in (province - 1, province + 1) if other // MAP_WIDTH == province // MAP_WIDTH]
    return [
        other for other in (province - MAP_WIDTH, *beside, province + MAP_WIDTH) if 0 <= other < provinces
    ]


def grow(game: Path, provinces: int) -> None:
    shutil.copytree(SAMPLE, game, dirs_exist_ok=True, ignore=shutil.ignore_patterns("tests"))
    dice = random.Random(1)
    countries = -(-provinces // PROVINCES_OF_A_COUNTRY)
    jobs, methods = ([row["id"] for row in read(game, table)] for table in ("job", "method"))

    def country(c: int) -> dict[str, str]:
        return {
            "gold": str(dice.randint(100, 900)),
            "market": f"m{c // COUNTRIES_OF_A_MARKET}",
            "capital": f"p{c * PROVINCES_OF_A_COUNTRY}",
            "law(taxation)": dice.choice(["tithe", "income_tax"]),
            "law(border)": dice.choice(["open_border", "health_passes"]),
        }

    def province(p: int) -> dict[str, str]:
        return {
            "owner": f"c{p // PROVINCES_OF_A_COUNTRY}",
            "plague": "0.5" if dice.random() < 0.02 else "0",
            "neighbor": " ".join(f"p{other}" for other in neighbors(p, provinces)),
        }

    def building(_: int) -> dict[str, str]:
        location = f"p{dice.randrange(provinces)}"
        return {"location": location, "method": dice.choice(methods), "level": str(dice.randint(1, 5))}

    def pop(_: int) -> dict[str, str]:
        location = f"p{dice.randrange(provinces)}"
        return {"location": location, "job": dice.choice(jobs), "size": str(dice.randint(1, 60))}

    write(game, "market", [{"id": f"m{m}"} for m in range(-(-countries // COUNTRIES_OF_A_MARKET))])
    for row, prefix, count in (
        (country, "c", countries),
        (province, "p", provinces),
        (building, "b", provinces * BUILDINGS_OF_A_PROVINCE),
        (pop, "g", provinces * POPS_OF_A_PROVINCE),
    ):
        write(game, row.__name__, [{"id": f"{prefix}{serial}", **row(serial)} for serial in range(count)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--provinces", type=int, default=5_000)
    options = parser.parse_args()
    grow(options.folder, options.provinces)
