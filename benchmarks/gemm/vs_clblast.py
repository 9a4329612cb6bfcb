#!/usr/bin/env python3
"""Compares tuned blas/gemm with tuned CLBlast on PoCL, by the wall time of one product.

CLBlast is tuned once. Each shape then takes the fastest of its defaults and of the best
configuration of each of its kernels.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from clblast import Parameters, Shape
from clblast_search import KERNELS, Search, build_side_by_side, time_apart

HERE = Path(__file__).parent


def tuned_wall_ms(portune: Path, shapes: Path, run: Path) -> dict[Shape, float]:
    """The wall time of each shape's winner, from the final round."""
    tune = ["tune", "blas/gemm", "--size", f"@{shapes}", "--set", "packed=true", "--budget", "24"]
    output = subprocess.check_output([portune, *tune, "--devices", "cpu", "-o", run, "--json"])
    table = subprocess.check_output([portune, "export", run, "--format", "csv"], text=True)
    rows = list(csv.DictReader(table.splitlines()))
    walls = {}
    for standing in json.loads(output)["standings"]:
        sizes = standing["sizes"]
        winner = standing["winner"]["configuration"] | sizes
        (row,) = (row for row in rows if all(row[n] == str(value) for n, value in winner.items()))
        walls[sizes["m"], sizes["n"], sizes["k"]] = float(row["wall_ms"])
    return walls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--portune", type=Path, default=HERE / "../../build/bin/portune")
    parser.add_argument("--shapes", type=Path, default=HERE / "cpu_shapes.txt")
    parser.add_argument("--peer-seconds", type=float, default=250, help="for tuning CLBlast")
    parser.add_argument("--peer-log", type=Path, default="clblast.json", help="resumes from it")
    arguments = parser.parse_args()

    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        walls = tuned_wall_ms(arguments.portune, arguments.shapes, Path(folder) / "gemm.h5")
    shapes, ours = list(walls), list(walls.values())
    print(f"portune tuned for {time.monotonic() - began:.0f} s")

    search = Search(arguments.peer_log)
    search.run_until(arguments.peer_seconds)
    print(f"CLBlast tried {len(search.results)} configurations in {search.seconds:.0f} s")
    finalists: list[Parameters] = [{}, *(search.ranking(kernel)[0] for kernel in KERNELS)]
    build_side_by_side(finalists, [(127, 129, 131), (1024, 1024, 1024)])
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
