"""Times what an engine asks through the C API, on samples/realm at the size of a full map."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

WORLD = Path(__file__).parents[1] / "realm" / "world.py"
DAYS = 30
# The system does the same work as the formula over a column, and the action leaves events waiting.
RULES = {
    "formulas": """standing = {
        scope = pop
        value = savings  divide = { value = size  min = 1 }
        multiply = location.tax_rate  add = location.plague
    }""",
    "systems": "bench_standing = { scope = pop  effect = { set_comfort = standing } }",
    "actions": """bench_plague = {
        scope = province  every = 25  trigger = { owner = country:c0 }
        effect = { while = { count = 200  trigger_event = plague.1 } }
    }""",
}


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def main(build: Path, folder: Path) -> None:
    output("cmake", "--build", build, "--target", "bsm_bench_engine")
    game, bundle = folder / "realm", folder / "realm.bsmb"
    output(sys.executable, WORLD, game)
    for kind, text in RULES.items():
        (game / kind / "bench.bsm").write_text(text, encoding="utf-8")
    output(build / "bsm", "build", game, "-o", bundle)
    lines = output(build / "bench" / "engine" / "bsm_bench_engine", bundle).splitlines()
    times = {name: float(time) for name, time in (line.split("\t") for line in lines)}
    options = f"--days {DAYS} --threads 1 --script-cost 1000 --format json".split()
    scripts = json.loads(output(build / "bsm", "run", bundle, *options))["scripts"]
    [system] = [script for script in scripts if script["name"] == "bench_standing"]
    times["the same as a system, on one thread"] = 1000 * system["ms"] / DAYS
    print("| Call | Microseconds |\n|---|---|")
    for name, time in times.items():
        print(f"| {name} | {time:.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
