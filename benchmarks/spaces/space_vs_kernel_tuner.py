#!/usr/bin/env python3
"""Time the construction of T1 search spaces in portune and in Kernel Tuner.

    python benchmarks/spaces/space_vs_kernel_tuner.py hub_hotspot_milo.json hub_gemm_milo.json

Needs `pip install kernel-tuner`. Every figure is CPU time, the best of several runs. As in
Kernel Tuner, the files' values are run as Python, so give only files that you trust.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from pathlib import Path

from kernel_tuner.searchspace import Searchspace

BUILD = Path(__file__).resolve().parents[2] / "build"


def build_with_kernel_tuner(problem: Path) -> tuple[int, float]:
    """Return the number of valid configurations and the seconds taken by Searchspace alone."""
    space = json.loads(problem.read_text())["ConfigurationSpace"]
    parameters = {p["Name"]: list(eval(p["Values"])) for p in space["TuningParameters"]}
    conditions = [condition["Expression"] for condition in space.get("Conditions", [])]
    start = time.process_time()
    # No limit on threads, so that both sides apply the file's conditions and nothing else.
    size = Searchspace(parameters, conditions, max_threads=2**31).size
    return size, time.process_time() - start


def build_with_portune(problem: Path, build: Path, runs: int) -> tuple[int, float]:
    """Return the number of valid configurations and the seconds taken by Space alone."""
    command = [
        str(build / "benchmarks" / "space_benchmark"),
        f"--benchmark_filter=^build/{problem.stem}$",
        f"--benchmark_repetitions={runs}",
        "--benchmark_format=json",
        str(problem),
    ]
    rows = json.loads(subprocess.check_output(command))["benchmarks"]
    rows = [row for row in rows if row["run_type"] == "iteration"]
    return int(rows[0]["valid"]), min(row["cpu_time"] for row in rows) / 1000


def command_seconds(command: list[str]) -> float:
    def children_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = children_seconds()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return children_seconds() - start


def print_row(problem: Path, what: str, theirs: float, ours: float) -> None:
    print(
        f"{problem.stem:24} {what:14} Kernel Tuner {theirs * 1000:8.1f} ms"
        f"   portune {ours * 1000:7.2f} ms   {theirs / ours:6.0f}x"
    )


def compare(problem: Path, build: Path, runs: int) -> None:
    their_size, theirs = min(build_with_kernel_tuner(problem) for _ in range(runs))
    our_size, ours = build_with_portune(problem, build, runs)
    if their_size != our_size:
        sys.exit(f"{problem}: Kernel Tuner counts {their_size}, portune {our_size}")
    print_row(problem, "in process", theirs, ours)

    commands = (
        [sys.executable, __file__, "--kernel-tuner-only", str(problem)],
        [str(build / "bin" / "portune"), "space", str(problem)],
    )
    theirs, ours = (min(command_seconds(command) for _ in range(runs)) for command in commands)
    print_row(problem, "whole command", theirs, ours)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problems", type=Path, nargs="+", help="T1 files")
    parser.add_argument("--build", type=Path, default=BUILD, help="portune's build folder")
    parser.add_argument("--runs", type=int, default=5, help="how many runs to take the best of")
    parser.add_argument(
        "--kernel-tuner-only", action="store_true", help="print Kernel Tuner's count and stop"
    )
    arguments = parser.parse_args()
    for problem in arguments.problems:
        if arguments.kernel_tuner_only:
            print(build_with_kernel_tuner(problem)[0])
        else:
            compare(problem, arguments.build, arguments.runs)


if __name__ == "__main__":
    main()
