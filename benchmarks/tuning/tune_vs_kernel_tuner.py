#!/usr/bin/env python3
"""Measures portune's rate on problems/blur.json beside Kernel Tuner's, with empty caches.

On a GPU, portune takes the whole space and Kernel Tuner a seeded subset. The rate of doing nothing
but compile is measured in turn with portune's, and the times of a run with nothing beside it last.
`cuda` is the same on problems/blur_cuda.json, with Kernel Tuner's CuPy back end. On a CPU, both
tuners take the subset.
"""

import argparse
import csv
import itertools
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kernel_tuner_peer import any_of
from scipy import stats

ROOT = Path(__file__).parents[2]
PROBLEMS = ROOT / "benchmarks/problems"
PEER = Path(__file__).with_name("kernel_tuner_peer.py")
BLUR = PROBLEMS / "blur.json"
BLUR_IN_CUDA = PROBLEMS / "blur_cuda.json"
PARAMETERS = {
    "block_size_x": [16, 32, 64, 128, 256],
    "block_size_y": [1, 2, 4, 8, 16],
    "tile_size_x": [1, 2, 4],
    "tile_size_y": [1, 2, 4, 8],
    "use_local": [0, 1],
}

Point = tuple[int, ...]


@dataclass
class Sweep:
    seconds: float
    times_ms: dict[Point, float]
    winner: Point
    device: str

    @property
    def rate(self) -> float:
        return len(self.times_ms) / self.seconds


@dataclass(order=True)
class CompileRate:
    #: Had all processes ended together, as a perfect order of the builds would make them.
    balanced: float
    measured: float
    processes: int


@dataclass
class Bench:
    build: Path
    kind: str
    folder: Path

    def run(self, command: list[str | Path], cache: str, stdin: str = "") -> str:
        """Runs with the named compiler caches, which are empty at their first use."""
        caches = self.folder / cache
        environment = os.environ | {
            name: str(caches / name)
            for name in ("CUDA_CACHE_PATH", "CUPY_CACHE_DIR", "POCL_CACHE_DIR", "XDG_CACHE_HOME")
        }
        return subprocess.run(
            command, env=environment, input=stdin, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    def portune(self, problem: Path, cache: str, *flags: str) -> Sweep:
        program = self.build / "bin/portune"
        output = Path(tempfile.mkdtemp(dir=self.folder)) / "run.h5"
        tune: list[str | Path] = [program, "tune", problem, "-o", output, "--devices", self.kind]
        start = time.perf_counter()
        printed = self.run([*tune, "--strategy", "exhaustive", "--json", *flags], cache)
        seconds = time.perf_counter() - start

        standing = json.loads(printed)["standings"][0]
        rows = csv.DictReader(self.run([program, "export", output], cache).splitlines())
        times = {point_of(row): float(row["time_ms"]) for row in rows}
        winner = point_of(standing["winner"]["configuration"])
        return Sweep(seconds, times, winner, standing["device"])

    def kernel_tuner_rate(self, subset: list[dict[str, int]]) -> float:
        result = json.loads(
            self.run([sys.executable, PEER, "sweep", self.kind], "peer", json.dumps(subset))
        )
        return report(f"Kernel Tuner {result['version']}", result)

    def compile_rate(self, problem: Path, processes: int) -> CompileRate:
        program = self.build / "benchmarks/compile_rate"
        cache = tempfile.mkdtemp(dir=self.folder)
        result = json.loads(self.run([program, problem, str(processes)], cache))
        measured = report(f"compiling only, {processes} processes", result)
        balanced = report(
            "  had they ended together", result | {"seconds": result["balanced_seconds"]}
        )
        return CompileRate(balanced, measured, processes)


def point_of(row: dict[str, Any]) -> Point:
    return tuple(int(row[name]) for name in PARAMETERS)


def report(name: str, result: dict[str, Any]) -> float:
    rate = float(result["configurations"] / result["seconds"])
    print(f"{name}: {result['configurations']} in {result['seconds']:.1f} s, {rate:.3f}/s")
    return rate


def report_sweep(name: str, sweep: Sweep) -> None:
    report(name, {"configurations": len(sweep.times_ms), "seconds": sweep.seconds})


def seeded_subset(size: int, seed: int) -> list[dict[str, int]]:
    conditions = json.loads(BLUR.read_text())["ConfigurationSpace"]["Conditions"]
    everything = (
        dict(zip(PARAMETERS, values, strict=True))
        for values in itertools.product(*PARAMETERS.values())
    )
    valid = [row for row in everything if all(eval(c["Expression"], {}, row) for c in conditions)]
    return random.Random(seed).sample(valid, size)


def compare_with_one_at_a_time(bench: Bench, sweeps: list[Sweep]) -> None:
    # Its builds are cached, which changes how long it takes but not what it measures.
    alone = bench.portune(BLUR, "portune-0", "--compilers", "0")
    for sweep in sweeps:
        pairs = [(time_ms, alone.times_ms[point]) for point, time_ms in sweep.times_ms.items()]
        correlation = stats.spearmanr(pairs).statistic
        loss = alone.times_ms[sweep.winner] / alone.times_ms[alone.winner] - 1
        print(f"against one at a time: rank correlation {correlation:.4f}, winner {loss:+.2%}")


def compare_on_gpu(
    bench: Bench, subset: list[dict[str, int]], repeats: int, counts: list[int]
) -> None:
    problem = BLUR_IN_CUDA if bench.kind == "cuda" else BLUR
    sweeps: list[Sweep] = []
    ceilings: list[CompileRate] = []
    # In turn, since a virtual core's speed drifts by a fifth within a minute.
    for repeat in range(repeats):
        sweeps.append(bench.portune(problem, f"portune-{repeat}"))
        report_sweep(f"portune on {sweeps[-1].device}", sweeps[-1])
        ceilings.append(max(bench.compile_rate(problem, processes) for processes in counts))
        counts = [ceilings[-1].processes]
    rate = statistics.median(sweep.rate for sweep in sweeps)
    measured = statistics.median(ceiling.measured for ceiling in ceilings)
    balanced = statistics.median(ceiling.balanced for ceiling in ceilings)
    print(
        f"medians: {rate / bench.kernel_tuner_rate(subset):.1f}x Kernel Tuner, "
        f"{rate / measured:.0%} of compiling only, {rate / balanced:.0%} had those ended together"
    )
    # CUDA's builds are not cached, so one at a time would take minutes.
    if bench.kind == "gpu":
        compare_with_one_at_a_time(bench, sweeps)


def compare_on_cpu(bench: Bench, subset: list[dict[str, int]]) -> None:
    problem = json.loads(BLUR.read_text())
    problem["ConfigurationSpace"]["Conditions"].append({"Expression": any_of(subset)})
    (bench.folder / BLUR.name).write_text(json.dumps(problem))
    shutil.copy(BLUR.with_suffix(".cl"), bench.folder)
    sweep = bench.portune(bench.folder / BLUR.name, "portune")
    report_sweep(f"portune on {sweep.device}", sweep)
    print(f"  {sweep.rate / bench.kernel_tuner_rate(subset):.2f}x Kernel Tuner")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["cpu", "gpu", "cuda"])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--subset", type=int, default=40, help="configurations for Kernel Tuner")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=3, help="of all but the peer, on a GPU")
    cores = len(os.sched_getaffinity(0))
    parser.add_argument(
        "--processes",
        type=int,
        nargs="+",
        default=sorted({cores * 3 // 4, cores}),
        help="for compiling only; the best count of the first round sets the ceiling",
    )
    options = parser.parse_args()

    subset = seeded_subset(options.subset, options.seed)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.build.resolve(), options.kind, Path(folder))
        if options.kind == "cpu":
            compare_on_cpu(bench, subset)
        else:
            compare_on_gpu(bench, subset, options.repeats, options.processes)


if __name__ == "__main__":
    main()
