#!/usr/bin/env python3
"""Measures what `tune --limit-occupancy` gains on each problem's default configuration.

    benchmarks/search/occupancy_limiter.py --size=large
    benchmarks/search/occupancy_limiter.py benchmarks/problems/medians.json --steps --counters

Without problems it takes the Rodinia workloads. It uses the GPUs, which must be of one class.
Other options go to `portune tune`.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

Row = dict[str, str]


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problems", nargs="*")
    parser.add_argument("--portune", default=Path(__file__).parents[2] / "build/bin/portune")
    parser.add_argument("--steps", action="store_true", help="print every padding")
    return parser.parse_known_args()


def climb(portune: str, problem: str, options: list[str]) -> tuple[float, list[Row]]:
    """The winner's gain over the default, and the results by rising padding."""
    with tempfile.TemporaryDirectory() as folder:
        run = f"{folder}/run.h5"
        command = [portune, "tune", problem, "-o", run, "--devices", "gpu", "--budget", "1"]
        result = subprocess.check_output([*command, "--limit-occupancy", "--json", *options])
        table = subprocess.check_output([portune, "export", run], text=True)
    rows = csv.DictReader(table.splitlines(keepends=True))
    gain = json.loads(result)["standings"][0]["gain"]
    return gain, sorted(rows, key=lambda row: int(row["local_padding_bytes"]))


def measured_occupancy(row: Row) -> str:
    if row.get("achieved_occupancy_percent"):
        return f"{float(row['achieved_occupancy_percent']):.1f}%"
    if row.get("sm_occupancy_percent"):
        # GPM's is a mean over all units, idle ones included.
        return f"{float(row['sm_occupancy_percent']) / float(row['sm_activity_percent']):.1%}"
    return "not"


def describe(row: Row) -> str:
    start = f"  {row['local_padding_bytes']:>6} B: "
    if row["status"] != "ok":
        return f"{start}{row['status']}: {row['reason']}"
    return (
        f"{start}{float(row['time_ms']):.4f} ms, {row['resident_groups']} groups, occupancy "
        f"{float(row['computed_occupancy']):.1%} computed, {measured_occupancy(row)} measured"
    )


def main() -> None:
    arguments, options = parse_arguments()
    listing = json.loads(subprocess.check_output([arguments.portune, "list", "--json"]))
    gains = []
    names = [entry["name"] for entry in listing["workloads"]]
    for problem in arguments.problems or [name for name in names if name.startswith("rodinia/")]:
        gain, rows = climb(arguments.portune, problem, options)
        gains.append(gain)
        print(f"{problem}: {gain:.3f}x from {len(rows) - 1} paddings", flush=True)
        for row in rows:
            if arguments.steps or row["status"] != "ok":
                print(describe(row), flush=True)
    print(f"geometric mean: {statistics.geometric_mean(gains):.3f}x")


if __name__ == "__main__":
    main()
