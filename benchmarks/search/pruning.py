#!/usr/bin/env python3
"""Measures what `tune --prune` removes, what it keeps, and the time that it saves.

    benchmarks/search/pruning.py --devices gpu
    benchmarks/search/pruning.py benchmarks/problems/blur.json --devices gpu

Each problem is searched exhaustively twice, whole and pruned. The whole search says which
configurations are within 5% of the best. Other options go to `portune tune`, written as
`--size=cpu`.
"""

import argparse
import csv
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROBLEMS = ROOT / "benchmarks/problems"
NEAR = 1.05

Times = dict[tuple[str, ...], float | None]


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problems", nargs="*", help="(default: those in problems/generic)")
    parser.add_argument("--portune", default=ROOT / "build/bin/portune")
    parser.add_argument("--devices", required=True, help="must leave one class of devices")
    parser.add_argument("--keep", type=Path, help="a folder for the results, as CSV")
    return parser.parse_known_args()


def times_in(table: str) -> Times:
    """By configuration; None for a failure."""
    header, *rows = csv.reader(table.splitlines(keepends=True))
    column = header.index("time_ms")
    return {tuple(row[2:column]): float(row[column]) if row[column] else None for row in rows}


def search(arguments: argparse.Namespace, problem: str, options: list[str]) -> tuple[Times, float]:
    """The results, and the seconds that the command took."""
    with tempfile.TemporaryDirectory() as folder:
        run = f"{folder}/run.h5"
        command = [arguments.portune, "tune", problem, "-o", run, "--strategy", "exhaustive"]
        start = time.monotonic()
        subprocess.run(
            [*command, "--devices", arguments.devices, *options],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        seconds = time.monotonic() - start
        table = subprocess.check_output([arguments.portune, "export", run], text=True)
    if arguments.keep:
        kind = "pruned" if "--prune" in options else "whole"
        (arguments.keep / f"{Path(problem).stem}-{kind}.csv").write_text(table)
    return times_in(table), seconds


def compare(arguments: argparse.Namespace, problem: str, options: list[str]) -> str:
    whole, whole_s = search(arguments, problem, options)
    kept, pruned_s = search(arguments, problem, [*options, "--prune"])
    valid = {configuration: ms for configuration, ms in whole.items() if ms is not None}
    best = min(valid.values())
    near = {configuration for configuration, ms in valid.items() if ms <= NEAR * best}
    best_kept = min(ms for configuration, ms in valid.items() if configuration in kept)
    return (
        f"| {Path(problem).stem} | {len(whole)} | {1 - len(kept) / len(whole):.0%} "
        f"| {len(near & kept.keys())} of {len(near)} | {best_kept / best:.3f} "
        f"| {whole_s:.1f} s | {pruned_s:.1f} s | {1 - pruned_s / whole_s:.0%} |"
    )


def main() -> None:
    arguments, options = parse_arguments()
    problems = arguments.problems or sorted((PROBLEMS / "generic").glob("*.json"))
    # A device is probed once, so that is no part of the times.
    probe = [arguments.portune, "devices", "--probe", "--devices", arguments.devices]
    subprocess.run(probe, check=True, stdout=subprocess.DEVNULL)
    print(
        "| Problem | Space | Removed | Near-best kept | Best kept/best | Whole | Pruned | Saved |"
    )
    print("|---" * 8 + "|")
    for problem in problems:
        print(compare(arguments, str(problem), options), flush=True)


if __name__ == "__main__":
    main()
