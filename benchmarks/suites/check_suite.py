#!/usr/bin/env python3
"""Verifies a random sample of each built-in workload's configurations, on any device.

    benchmarks/suites/check_suite.py --budget 50 --seed 7 --size tiny --size small --devices gpu

It lists what failed, and exits with 1 if anything did. Being past a device's limits is no failure.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workloads", nargs="*", help="such as rodinia/nn (default: all)")
    parser.add_argument("--portune", default=Path(__file__).parents[2] / "build/bin/portune")
    parser.add_argument("--size", action="append", help="may be repeated (default: tiny)")
    parser.add_argument("--budget", default="20", help="configurations at each size")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--devices", help="as for `portune tune`")
    return parser.parse_args()


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def sample_passes(arguments: argparse.Namespace, workload: str, size: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        run = f"{folder}/run.h5"
        command = [arguments.portune, "tune", workload, "-o", run, "--size", size]
        command += ["--strategy", "random", "--budget", arguments.budget, "--seed", arguments.seed]
        command += ["--devices", arguments.devices] if arguments.devices else []
        tuned = subprocess.run(command, check=False, capture_output=True, text=True)
        if tuned.returncode != 0:
            print(f"{workload} at {size}: exit {tuned.returncode}\n{tuned.stdout}{tuned.stderr}")
            return False
        table = output_of(arguments.portune, "export", run, "--format", "csv")
    rows = list(csv.DictReader(table.splitlines(keepends=True)))
    counts = Counter(row["status"] for row in rows)
    print(f"{workload} at {size}:", ", ".join(f"{n} {status}" for status, n in counts.items()))
    failures = [row for row in rows if row["status"] not in ("ok", "invalid")]
    for row in failures:
        print(" ", *(f"{name}={value}" for name, value in row.items() if value))
    return not failures


def main() -> int:
    arguments = parse_arguments()
    workloads = arguments.workloads or [
        entry["name"]
        for entry in json.loads(output_of(arguments.portune, "list", "--json"))["workloads"]
        if not (arguments.devices and entry["name"].startswith("polybench/"))
    ]
    sizes = arguments.size or ["tiny"]
    passes = [sample_passes(arguments, workload, size) for workload in workloads for size in sizes]
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
