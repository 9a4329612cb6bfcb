#!/usr/bin/env python3
"""Tunes the built-in stencils on one device with the default search, and prints their speed.

    benchmarks/stencils/stencil_speed.py --devices gpu --time-limit 15s

Each is given as a share of the bandwidth that `portune devices --probe` measures first. The blur is
set beside the best of the hand-written benchmarks/problems/blur.json, which is tuned as well.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]

# All but the blur, which has the hand-written kernel's size, are several times any card's cache.
SIZES = {
    "blur": "4096x4096",
    "separable": "8192x8192",
    "sobel": "8192x8192",
    "life": "16384x16384",
    "heat": "512x512x256",
    "harris": "8192x8192",
    "convolution": "8192x8192",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("stencils", nargs="*", help=f"of {', '.join(SIZES)} (default: all)")
    parser.add_argument("--portune", default=ROOT / "build/bin/portune")
    parser.add_argument("--devices", required=True, help="as for `portune tune`; one class")
    parser.add_argument("--time-limit", default="15s", help="for each search")
    parser.add_argument("--size", help="in place of each stencil's own")
    parser.add_argument("--keep", type=Path, help="a folder for the runs, in which they resume")
    return parser.parse_args()


def ask(arguments: argparse.Namespace, *words: str | Path) -> dict[str, Any]:
    command = [arguments.portune, *words, "--json", "--devices", arguments.devices]
    finished = subprocess.run(command, check=False, capture_output=True, text=True)
    if finished.returncode != 0:
        sys.exit(finished.stderr)
    return dict(json.loads(finished.stdout))


def tune(arguments: argparse.Namespace, problem: Path, *options: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(arguments.keep or scratch) / f"{problem.name}.h5"
        tuned = ask(arguments, "tune", problem, "-o", run, *options)
    (standing,) = tuned["standings"]
    return dict(standing)


def main() -> None:
    arguments = parse_arguments()
    probed = ask(arguments, "devices", "--probe")["devices"]
    device = next(device for device in probed if device["backend"] == "opencl")
    bandwidth = device["attributes"]["global_bandwidth_gb_s"]
    print(f"{device['model']}: {bandwidth:.0f} GB/s", flush=True)
    for name in arguments.stencils or SIZES:
        size = arguments.size or SIZES[name]
        stencil = ROOT / f"suites/stencils/{name}.imcl"
        standing = tune(arguments, stencil, "--size", size, "--time-limit", arguments.time_limit)
        winner = standing["winner"]
        traffic = standing["throughput"]["bytes_per_s"] / 1e9
        gain = f", {standing['gain']:.2f}x the default" if standing["gain"] else ""
        print(
            f"{name} {size}: {winner['time_ms']:.4g} ms, {traffic:.0f} GB/s, "
            f"{traffic / bandwidth:.0%} of the bandwidth{gain}\n"
            f"  {winner['configuration']}",
            flush=True,
        )
        if name == "blur" and size == SIZES[name]:
            written = tune(arguments, ROOT / "benchmarks/problems/blur.json")["winner"]["time_ms"]
            ratio = written / winner["time_ms"]
            print(f"  hand-written: {written:.4g} ms, {ratio:.2f}x as long", flush=True)


if __name__ == "__main__":
    main()
