#!/usr/bin/env python3
"""Measures the wall time to within 5% of the best configuration, beside Kernel Tuner's annealing.

portune's runs take the machine in turn, each with empty compiler caches and no budget. The fastest
of their winners is the best. Kernel Tuner uses one core, so its runs go side by side; each times
that winner first, to have a target by its own clock.
"""

import argparse
import json
import math
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from kernel_tuner_peer import NEAR, SIDE
from tune_vs_kernel_tuner import BLUR, PEER, ROOT, Bench

PROBLEMS: dict[str, list[str | Path]] = {
    "blur": [BLUR],
    "hotspot": ["rodinia/hotspot", "--size", str(SIDE)],
}


@dataclass
class Arrival:
    """Where a search first came near the best or, if it never did, where it ended."""

    seconds: float
    evaluations: int
    over_best: float

    def __str__(self) -> str:
        missed = "" if self.over_best <= NEAR else f", still {self.over_best - 1:.0%} off"
        return f"{self.seconds:.1f} s ({self.evaluations} evaluations{missed})"


@dataclass
class Search:
    winner: dict[str, Any]
    # Of each search result, from the start of the command.
    seconds: np.ndarray[Any, Any]
    times_ms: np.ndarray[Any, Any]

    def arrival(self, best_ms: float) -> Arrival:
        lowest = np.fmin.accumulate(self.times_ms) / best_ms
        index = int(np.argmax(lowest <= NEAR)) if lowest[-1] <= NEAR else len(lowest) - 1
        return Arrival(float(self.seconds[index]), index + 1, float(lowest[index]))


def search(bench: Bench, problem: str, seed: int) -> Search:
    output = bench.folder / f"{problem}-{seed}.h5"
    command = [bench.build / "bin/portune", "tune", *PROBLEMS[problem], "-o", output, "--json"]
    start = time.time()
    printed = bench.run([*command, "--devices", bench.kind, "--seed", str(seed)], output.stem)
    with h5py.File(output, "r") as run:
        results = run["problems/0/results"]
        searching = results["final_round"][:] == 0
        seconds = results["elapsed_s"][:] + (run["sessions/0"].attrs["started_s"] - start)
        winner = json.loads(printed)["standings"][0]["winner"]
        return Search(winner, seconds[searching], results["time_ms"][:][searching])


def anneal(bench: Bench, request: dict[str, Any]) -> Arrival:
    command: list[str | Path] = [sys.executable, PEER, "anneal", bench.kind]
    cache = f"peer-{request['problem']}-{request['seed']}"
    answer = json.loads(bench.run(command, cache, json.dumps(request)))
    return Arrival(answer["seconds"], answer["evaluations"], answer["over_best"])


def report(name: str, arrivals: list[Arrival]) -> float:
    """Returns the median, in which a miss counts as never."""
    median = statistics.median(a.seconds if a.over_best <= NEAR else math.inf for a in arrivals)
    print(f"  {name}: median {median:.1f} s of {'; '.join(map(str, arrivals))}", flush=True)
    return median


def compare(bench: Bench, problem: str, options: argparse.Namespace) -> None:
    searches = [search(bench, problem, seed) for seed in range(options.seeds)]
    best = min((one.winner for one in searches), key=lambda winner: winner["time_ms"])
    print(f"{problem}: the best takes {best['time_ms']:.4g} ms with {best['configuration']}")
    best_ms = min(best["time_ms"], *(np.nanmin(one.times_ms) for one in searches))
    ours = report("portune", [one.arrival(best_ms) for one in searches])
    request = {
        "problem": problem,
        "best": best["configuration"],
        "budget": options.peer_budget,
        "limit_s": options.peer_limit,
    }
    with ThreadPoolExecutor(options.seeds) as pool:
        runs = pool.map(lambda seed: anneal(bench, request | {"seed": seed}), range(options.seeds))
        theirs = report("Kernel Tuner", list(runs))
    print(f"  {theirs / ours:.1f}x sooner")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="+", choices=PROBLEMS)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--kind", choices=["cpu", "gpu"], default="gpu")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--peer-budget", type=int, default=200, help="for one cooling")
    parser.add_argument("--peer-limit", type=float, default=120, help="in seconds")
    parser.add_argument("--keep", type=Path, help="a new folder for portune's results files")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.build.resolve(), options.kind, Path(folder))
        for problem in options.problems:
            compare(bench, problem, options)
        if options.keep:
            options.keep.mkdir()
            for run in bench.folder.glob("*.h5"):
                shutil.copy(run, options.keep)


if __name__ == "__main__":
    main()
