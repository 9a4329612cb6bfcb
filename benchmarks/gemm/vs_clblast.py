#!/usr/bin/env python3
"""Compares tuned blas/gemm with tuned CLBlast on PoCL, by the wall time of one product.

CLBlast is tuned once. Each shape then takes the fastest of its defaults and of the two best
configurations of each of its kernels.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from clblast import Shape
from clblast_search import KERNELS, Search, time_apart

HERE = Path(__file__).parent


def tuned_wall_ms(portune: Path, shape: Shape) -> float:
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder) / "gemm.h5"
        size = "x".join(map(str, shape))
        tune = ["tune", "blas/gemm", "--size", size, "--devices", "cpu", "--set", "packed=true"]
        output = subprocess.check_output([portune, *tune, "-o", run, "--json"])
        table = subprocess.check_output([portune, "export", run, "--format", "csv"], text=True)
    winner = json.loads(output)["standings"][0]["winner"]["configuration"]
    print(size, winner)
    return next(
        float(row["wall_ms"])
        for row in csv.DictReader(table.splitlines())
        if all(row[name] == str(value) for name, value in winner.items())
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--portune", type=Path, default=HERE / "../../build/bin/portune")
    parser.add_argument("--shapes", type=Path, default=HERE / "cpu_shapes.txt")
    parser.add_argument("--peer-seconds", type=float, default=300, help="for tuning CLBlast")
    parser.add_argument("--peer-log", type=Path, default="clblast.json", help="resumes from it")
    arguments = parser.parse_args()
    lines = [line for line in arguments.shapes.read_text().splitlines() if line[0] != "#"]
    shapes = [(int(m), int(n), int(k)) for m, n, k in (line.split("x") for line in lines)]

    began = time.monotonic()
    ours = [tuned_wall_ms(arguments.portune, shape) for shape in shapes]
    print(f"portune tuned for {time.monotonic() - began:.0f} s: {ours}")

    search = Search(arguments.peer_log)
    search.run_until(arguments.peer_seconds)
    print(f"CLBlast tried {len(search.results)} configurations in {search.seconds:.0f} s")
    finalists = [{}] + [best for kernel in KERNELS for best in search.ranking(kernel)[:2]]
    times = [time_apart(parameters, shapes, 0.1) for parameters in finalists]
    theirs = [min(of_shape) for of_shape in zip(*times, strict=True)]

    print("| Shape | portune, GFLOP/s | CLBlast, tuned | Untuned | Ratio |\n|---|---|---|---|---|")
    for (m, n, k), *row in zip(shapes, ours, theirs, times[0], strict=True):
        rates = " | ".join(f"{2e-6 * m * n * k / time_ms:.1f}" for time_ms in row)
        print(f"| {m}x{n}x{k} | {rates} | {row[1] / row[0]:.2f} |")
    ratios = [peer / own for own, peer in zip(ours, theirs, strict=True)]
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
