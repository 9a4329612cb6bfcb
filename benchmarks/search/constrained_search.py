#!/usr/bin/env python3
"""Measures how near searches under a limit come to the constrained optimum of recorded spaces.

    benchmarks/search/constrained_search.py blur.h5 --share 0.2

Each table needs the energy of every configuration, as `tune --meter-all` records it. Time is
minimised under limits on energy, and energy under limits on time. With --invent-power, tables that
have only times get a made-up power, which is good for a stress test and says nothing of hardware.
"""

import argparse
import csv
import io
import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

STRATEGIES = ["random", "annealing", "genetic"]
# Each limit is the least value in the table times one of these.
SLACKS = [1.02, 1.05, 1.15, 1.4]
DIRECTIONS = [("time_ms", "energy_j"), ("energy_j", "time_ms")]
NEAR = 0.01


def output_of(portune: Path, *arguments: object) -> str:
    done = subprocess.run([portune, *map(str, arguments)], capture_output=True, text=True)
    # Status 1 says that no search met the limit, which is a result.
    if done.returncode not in (0, 1):
        raise SystemExit(done.stderr)
    return done.stdout


def rows_of(portune: Path, table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(output_of(portune, "export", table, "--format", "csv"))))


def with_invented_power(rows: list[dict[str, str]], path: Path) -> Path:
    """Power rises with speed, each parameter's value moves it by about 6%, and noise by 1%."""
    columns = list(rows[0])
    parameters = columns[columns.index("device") + 1 : columns.index("time_ms")]
    noise = random.Random(0)
    with path.open("w") as stream:
        writer = csv.writer(stream)
        writer.writerow([*parameters, "time_ms", "status", "energy_j"])
        for row in rows:
            energy: float | str = ""
            if row["status"] == "ok":
                effects = sum(random.Random(p + row[p]).gauss(0, 0.06) for p in parameters)
                energy = float(row["time_ms"]) ** 0.5 * math.exp(effects + noise.gauss(0, 0.01))
            writer.writerow([*(row[p] for p in parameters), row["time_ms"], row["status"], energy])
    return path


def summary(runs: list[dict[str, Any]]) -> str:
    distances = [1 / run["score"] - 1 for run in runs if run["score"] > 0]
    return (
        f"{statistics.fmean(distances) if distances else math.nan:.2%} "
        f"| {sum(distance <= NEAR for distance in distances) / len(runs):.0%} "
        f"| {len(runs) - len(distances)} "
        f"| {statistics.fmean(run['readings'] for run in runs):.0f}"
    )


def measure(options: argparse.Namespace, table: Path) -> None:
    rows = rows_of(options.portune, table)
    valid = [row for row in rows if row["status"] == "ok" and row.get("energy_j")]
    if not valid:
        raise SystemExit(f"{table}: no configuration has an energy_j")
    budget = round(options.share * len(rows))
    print(f"\n{table.name}: {budget} of {len(rows)} configurations, {options.seeds} seeds\n")
    print("| Least | Limit | Strategy | Mean distance | Within 1% | Found none | Readings |")
    print("|---|---|---|---|---|---|---|")
    for objective, limited in DIRECTIONS:
        least = min(float(row[limited]) for row in valid)
        for strategy in options.strategy or STRATEGIES:
            every_run = []
            for slack in SLACKS:
                limit = f"{limited}<={slack * least:.5g}"
                flags = ["--objective", objective, "--limit", limit, "--strategy", strategy]
                flags += ["--budget", str(budget), "--seeds", str(options.seeds)]
                runs = json.loads(output_of(options.portune, "replay", table, *flags))["runs"]
                every_run += runs
                if options.each_limit:
                    print(f"| {objective} | {limit} | {strategy} | {summary(runs)} |")
            print(f"| {objective} | all | {strategy} | {summary(every_run)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="+", type=Path, help="each with one problem on one device")
    parser.add_argument("--portune", type=Path, default=Path("build/bin/portune"))
    parser.add_argument("--share", type=float, default=0.2, help="of the space, as the budget")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--strategy", action="append", help=f"default: {', '.join(STRATEGIES)}")
    parser.add_argument("--each-limit", action="store_true", help="print a row for each limit")
    parser.add_argument("--invent-power", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for table in options.tables:
            if options.invent_power:
                invented = Path(folder) / f"{table.parent.name}-{table.name.split('.')[0]}.csv"
                measure(options, with_invented_power(rows_of(options.portune, table), invented))
            else:
                measure(options, table)


if __name__ == "__main__":
    main()
