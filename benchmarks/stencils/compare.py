#!/usr/bin/env python3
"""Tunes the stencil suite on the CPU, and times Halide and OpenCV on the same cores and data.

    benchmarks/stencils/halide_pipelines.py -o halide
    benchmarks/stencils/compare.py --halide halide --time-limit 60s

It needs numpy and OpenCV, and uses the cores that it is allowed, as by taskset. A peer's time is
the median of its fastest variant, before or after tuning, whichever is lower. Its output
must be that of portune's winner. Arguments after `--` go to `portune tune`.
"""

import argparse
import json
import mmap
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

import numpy as np
from cases import NAMES, Array, Case, make_case
from halide_peer import Halide
from opencv_peer import OpenCV

ROOT = Path(__file__).parents[2]
TRIAL_SAMPLES = 2
FINAL_SAMPLES = 9
HUGE_PAGE = 2 << 20
# Keeps the output's rows out of the cache sets that the input's are in.
OUTPUT_OFFSET = HUGE_PAGE // 3 // 64 * 64
PAGE_SIZES = {"small pages": mmap.MADV_NOHUGEPAGE, "huge pages": mmap.MADV_HUGEPAGE}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--portune", default=ROOT / "build/bin/portune")
    parser.add_argument("--halide", type=Path, required=True, help="halide_pipelines.py's folder")
    parser.add_argument("--stencils", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--time-limit", default="60s", help="of tuning, for each stencil")
    parser.add_argument("--keep", type=Path, help="a folder for the results; tuning resumes there")
    parser.add_argument("tune_flags", nargs="*")
    return parser.parse_args()


def placed(array: Array, advice: int, offset: int) -> Array:
    """A copy in memory with that advice on huge pages, so many bytes past the start of one."""
    pages = mmap.mmap(-1, array.nbytes + 2 * HUGE_PAGE, mmap.MAP_PRIVATE)
    pages.madvise(advice)
    memory = np.frombuffer(pages, np.uint8)
    start = -memory.ctypes.data % HUGE_PAGE + offset
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def median_ms(call: Callable[[], object], samples: int) -> float:
    call()
    times = []
    for _ in range(samples):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


@dataclass
class Entrant:
    variant: str
    call: Callable[[], object]
    output: Array
    time_ms: float = 0

    def timed(self, samples: int) -> "Entrant":
        return replace(self, time_ms=median_ms(self.call, samples))


def fastest_of(peer: Halide | OpenCV, case: Case) -> Entrant | None:
    entrants = []
    for pages, advice in PAGE_SIZES.items():
        output = placed(case.image, advice, OUTPUT_OFFSET)
        variants = peer.variants(replace(case, image=placed(case.image, advice, 0)), output)
        entrants += [Entrant(f"{name}, {pages}", call, output) for name, call in variants.items()]
    by_time = attrgetter("time_ms")
    trials = sorted((entrant.timed(TRIAL_SAMPLES) for entrant in entrants), key=by_time)
    return min((entrant.timed(FINAL_SAMPLES) for entrant in trials[:3]), key=by_time, default=None)


@dataclass
class Winner:
    configuration: str
    time_ms: float
    output: Array


def tune(case: Case, arguments: argparse.Namespace, folder: Path) -> Winner:
    problem = [f"stencils/{case.name}", "--size", "steps=1", "--devices", "cpu"]
    arrays = {name: weights.ravel() for name, weights in case.weights.items()}
    for name, array in {case.image_name: case.image, **arrays}.items():
        np.save(folder / f"{name}.npy", array)
        problem += ["--input", f"{name}={folder / name}.npy"]
    for name, value in case.scalars.items():
        problem += ["--arg", f"{name}={value}"]
    results = (arguments.keep or folder) / f"{case.name}.h5"

    def portune(*words: str | Path) -> str:
        command = [arguments.portune, *words]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    limit = ["--time-limit", arguments.time_limit]
    portune("tune", *problem, "-o", results, *limit, *arguments.tune_flags)
    winner = json.loads(portune("best", results, "--json"))["standings"][0]["winner"]
    portune("run", *problem, "--tuned", results, "--no-verify", "--outputs", folder)
    output = np.fromfile(folder / f"{case.output_name}.bin", case.image.dtype)
    settings = ",".join(f"{name}={value}" for name, value in winner["configuration"].items())
    return Winner(settings, winner["time_ms"], output.reshape(case.image.shape))


def require_agreement(case: Case, peer: str, actual: Array, expected: Array) -> None:
    # OpenCV's Harris repeats the edges of the gradients, and not only those of the image.
    compared = np.s_[1:-1, 1:-1] if (case.name, peer) == ("harris", "OpenCV") else np.s_[...]
    difference = np.abs(actual.astype(np.float32) - expected)[compared].max()
    if not difference <= case.tolerance:
        raise SystemExit(f"{case.name}: {peer} differs from portune by {difference}")


def compare(case: Case, peers: dict[str, Halide | OpenCV], arguments: argparse.Namespace) -> None:
    entrants = {name: best for name, peer in peers.items() if (best := fastest_of(peer, case))}
    with tempfile.TemporaryDirectory() as folder:
        ours = tune(case, arguments, Path(folder))
    print(f"{case.name}\n  portune {ours.time_ms:8.2f} ms         {ours.configuration}")
    for name, entrant in entrants.items():
        entrant.output.fill(2)
        time_ms = min(entrant.time_ms, median_ms(entrant.call, FINAL_SAMPLES))
        require_agreement(case, name, entrant.output, ours.output)
        ratio = time_ms / ours.time_ms
        print(f"  {name:7} {time_ms:8.2f} ms {ratio:6.2f}x {entrant.variant}", flush=True)


def main() -> None:
    arguments = parse_arguments()
    cores = len(os.sched_getaffinity(0))
    halide = Halide(arguments.halide, cores)
    opencv = OpenCV(cores)
    print(f"{halide.side}x{halide.side} pixels, {cores} cores, OpenCV {opencv.version}")
    for name in arguments.stencils:
        compare(make_case(name, halide.side), {"Halide": halide, "OpenCV": opencv}, arguments)


if __name__ == "__main__":
    main()
