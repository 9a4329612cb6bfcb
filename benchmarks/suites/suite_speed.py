#!/usr/bin/env python3
"""Tunes each built-in workload on one device, and prints its gain and its share of the bandwidth.

benchmarks/suites/suite_speed.py --devices gpu --size large --time-limit 12s
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

# The memory-bound workloads, each with what keeps it from fusing steps.
UNFUSED = {
    "rodinia/hotspot": "local_tiles=0",
    "rodinia/hotspot3D": "fused_steps=1",
    "rodinia/pathfinder": "fused_steps=1",
    "rodinia/srad": None,
    "rodinia/nn": None,
}


@dataclass(frozen=True)
class Winner:
    time_ms: float
    traffic_gb_s: float
    gain: float | None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workloads", nargs="*", help="such as rodinia/nn (default: all Rodinia)")
    parser.add_argument("--portune", default=Path(__file__).parents[2] / "build/bin/portune")
    parser.add_argument("--devices", required=True, help="as for `portune tune`; one class")
    parser.add_argument("--size", default="large")
    parser.add_argument("--time-limit", default="12s", help="for each search")
    parser.add_argument("--bandwidth-gb-s", type=float, help="default: what the probe measures")
    parser.add_argument("--keep", type=Path, help="a folder for the runs, in which they resume")
    return parser.parse_args()


def tune(arguments: argparse.Namespace, workload: str, pin: str | None) -> Winner | None:
    with tempfile.TemporaryDirectory() as scratch:
        name = Path(workload).name + ("-unfused" if pin else "")
        command = [arguments.portune, "tune", workload, "--json", "--size", arguments.size]
        command += ["-o", f"{arguments.keep or scratch}/{name}.h5", "--devices", arguments.devices]
        command += ["--time-limit", arguments.time_limit, *(["--set", pin] if pin else [])]
        tuned = subprocess.run(command, check=False, capture_output=True, text=True)
    if tuned.returncode != 0:
        print(f"{workload}: exit {tuned.returncode}: {tuned.stderr.splitlines()[-1]}", flush=True)
        return None
    (standing,) = json.loads(tuned.stdout)["standings"]
    traffic_gb_s = standing["throughput"]["bytes_per_s"] / 1e9
    return Winner(standing["winner"]["time_ms"], traffic_gb_s, standing.get("gain"))


def probe_bandwidth_gb_s(arguments: argparse.Namespace) -> float:
    command = [arguments.portune, "devices", "--probe", "--json", "--devices", arguments.devices]
    devices = json.loads(subprocess.check_output(command))["devices"]
    device = next(device for device in devices if device["backend"] == "opencl")
    bandwidth_gb_s = float(device["attributes"]["global_bandwidth_gb_s"])
    print(f"{device['model']}: {bandwidth_gb_s:.0f} GB/s", flush=True)
    return bandwidth_gb_s


def main() -> int:
    arguments = parse_arguments()
    bandwidth_gb_s = arguments.bandwidth_gb_s or probe_bandwidth_gb_s(arguments)
    listing = subprocess.check_output([arguments.portune, "list", "--json"])
    names = [entry["name"] for entry in json.loads(listing)["workloads"]]
    workloads = arguments.workloads or [name for name in names if name.startswith("rodinia/")]
    gains = []
    for workload in workloads:
        winner = tune(arguments, workload, None)
        if winner is None or winner.gain is None:
            print(f"{workload}: no gain is known", flush=True)
            continue
        gains.append(winner.gain)
        line = f"{workload}: {winner.time_ms:.4g} ms, {winner.gain:.2f}x the default"
        pin = UNFUSED.get(workload)
        unfused = tune(arguments, workload, pin) if pin else winner
        if workload in UNFUSED and unfused is not None:
            share = unfused.traffic_gb_s / bandwidth_gb_s
            line += f"; unfused {unfused.time_ms:.4g} ms, {share:.0%} of the bandwidth"
            line += f"; fusing gains {unfused.time_ms / winner.time_ms:.2f}x" if pin else ""
        print(line, flush=True)
    if gains:
        print(f"geometric mean over {len(gains)}: {statistics.geometric_mean(gains):.2f}x")
    return 0 if len(gains) == len(workloads) else 1


if __name__ == "__main__":
    sys.exit(main())
