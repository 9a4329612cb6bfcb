#!/usr/bin/env python3
"""Times `portune devices --probe` with cold caches, and sets its figures beside clpeak's.

    benchmarks/instruments/probe_vs_clpeak.py --clpeak /usr/bin/clpeak

clpeak's figure is its best over all vector widths, by the device's clock. A card's CUDA figures are
compared with its OpenCL ones. It exits with 1 if the probe takes 20 s, or a figure is 10% off.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

LONGEST_PROBE_S = 20
TOLERANCE = 0.10
# Each attribute's heading in clpeak's output.
HEADINGS = {
    "global_bandwidth_gb_s": "Global memory bandwidth",
    "fp32_gflop_s": "Single-precision compute",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--portune", default=Path(__file__).parents[2] / "build/bin/portune")
    parser.add_argument("--clpeak", default="clpeak")
    parser.add_argument("--keep", type=Path, help="a folder for the output of both programs")
    return parser.parse_args()


def output_of(*command: str) -> str:
    """Runs it with empty caches, and leaves the user's alone."""
    with tempfile.TemporaryDirectory() as cache:
        caches = dict.fromkeys(["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], cache)
        return subprocess.run(
            command, check=True, stdout=subprocess.PIPE, text=True, env=os.environ | caches
        ).stdout


def clpeak_figures(report: str, device: dict[str, Any]) -> dict[str, float]:
    platforms = report.split("Platform: ")
    ours = next(text for text in platforms if text.startswith(device["runtime"]))
    section = next(text for text in ours.split("Device: ") if text.startswith(device["model"]))
    blocks = section.split("\n\n")
    return {
        attribute: max(
            float(figure)
            for block in blocks
            if heading in block
            for figure in re.findall(r"float\d* +: ([\d.]+)", block)
        )
        for attribute, heading in HEADINGS.items()
    }


def main() -> int:
    arguments = parse_arguments()
    start = time.monotonic()
    probed = output_of(arguments.portune, "devices", "--probe", "--json")
    seconds = time.monotonic() - start
    print(f"portune devices --probe: {seconds:.1f} s", flush=True)
    if arguments.keep:
        (arguments.keep / "probe.json").write_text(probed)
    report = output_of(arguments.clpeak, "--use-event-timer", "--global-bandwidth", "--compute-sp")
    if arguments.keep:
        (arguments.keep / "clpeak.txt").write_text(report)

    passes = [seconds < LONGEST_PROBE_S]
    for device in json.loads(probed)["devices"]:
        print(f"{device['model']} ({device['backend']}, {device['compute_units']} compute units)")
        for attribute, theirs in clpeak_figures(report, device).items():
            ours = device["attributes"][attribute]
            print(f"  {attribute:22} {ours:9.1f}  clpeak {theirs:9.1f}  {ours / theirs - 1:+.1%}")
            passes.append(abs(ours / theirs - 1) <= TOLERANCE)
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
