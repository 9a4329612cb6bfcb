#!/usr/bin/env python3
"""Runs `portune bench` on unchanged nights, and then on one whose kernel does 10% more work.

    benchmarks/suites/unchanged_nights.py build --devices gpu

Each night has the one before as its baseline. The exit status is 0 if there was no false alarm and
the slowdown was caught, 1 after a false alarm or if the slowdown passed as steady, and 2 if portune
said that the machine is too noisy to tell.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

ROUNDS = 4000
SLOWER_ROUNDS = 4400
# About a millisecond on a large GPU, and a few on a CPU.
GPU_ITEMS = 1 << 20
CPU_ITEMS = 1 << 10

# Each round needs the one before, so the time is in proportion to their number. The output is
# not, or a night would fail for that alone.
KERNEL = """
__kernel void mix_bits(__global uint* out) {
  uint state = get_global_id(0);
  for (int i = 0; i < %d; ++i) state = (state ^ (state >> 15)) * 2654435761u + i;
  out[get_global_id(0)] = get_global_id(0) + (state == 1);
}
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path, help="the folder that holds bin/portune")
    parser.add_argument("--devices", required=True, help="as for `portune bench`")
    parser.add_argument("--nights", type=int, default=10, help="unchanged ones (default: 10)")
    parser.add_argument("--heats", default="3", help="for each night (default: 3, the fewest)")
    return parser.parse_args()


def problem(items: int) -> str:
    group_size = {"Name": "group_size", "Type": "int", "Values": [128, 256], "Default": 256}
    out = {"Type": "uint32", "MemoryType": "Vector", "Size": items, "AccessType": "WriteOnly"}
    return json.dumps(
        {
            "ConfigurationSpace": {"TuningParameters": [group_size]},
            "KernelSpecification": {
                "Language": "OpenCL",
                "KernelName": "mix_bits",
                "KernelFile": "mixer.cl",
                "GlobalSize": {"X": str(items)},
                "LocalSize": {"X": "group_size"},
                "Arguments": [{"Name": "out", **out}],
            },
        }
    )


class Nights:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments = arguments
        self.folder = folder
        self.count = 0
        has_cpu = any(device["kind"] == "cpu" for device in self.ask("devices")["devices"])
        (folder / "mixer.json").write_text(problem(CPU_ITEMS if has_cpu else GPU_ITEMS))

    def ask(self, *words: str) -> dict[str, list[dict]]:  # type: ignore[type-arg]
        program = self.arguments.build.resolve() / "bin/portune"
        cache = str(self.folder / "cache")
        finished = subprocess.run(
            [program, *words, "--devices", self.arguments.devices, "--json"],
            cwd=self.folder,
            env=os.environ | {"POCL_CACHE_DIR": cache, "CUDA_CACHE_PATH": cache},
            capture_output=True,
            text=True,
            check=False,
        )
        if finished.returncode > 1 or (result := json.loads(finished.stdout)).get("troubles"):
            sys.exit(finished.stderr)
        return dict(result)

    def run(self, rounds: int) -> Counter[str]:
        """Returns how often each verdict was given."""
        (self.folder / "mixer.cl").write_text(KERNEL % rounds)
        options = ["-o", f"{self.count}.h5", "--heats", self.arguments.heats]
        if self.count > 0:
            options += ["--baseline", f"{self.count - 1}.h5"]
        verdicts: Counter[str] = Counter()
        for baseline in self.ask("bench", ".", *options)["baselines"]:
            for entry in baseline["comparisons"]:
                print(f"night {self.count:2} on {entry['device']}: {entry['finding']}", flush=True)
                verdicts[entry["verdict"]] += 1
        self.count += 1
        return verdicts


def main() -> int:
    arguments = parse_arguments()
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        nights = Nights(arguments, Path(folder))
        nights.run(ROUNDS)
        unchanged = sum((nights.run(ROUNDS) for _ in range(arguments.nights)), Counter[str]())
        planted = nights.run(SLOWER_ROUNDS)
    print(f"{arguments.nights} unchanged nights: {dict(unchanged)}")
    print(f"10% more work: {dict(planted)}")
    print(f"took {time.monotonic() - start:.1f} s")
    if unchanged["slower"] or planted["steady"] or planted["faster"]:
        print("FAILED: a false alarm, or the slowdown passed")
        return 1
    if set(planted) != {"slower"}:
        print("no false alarm, but this machine is too noisy to tell a slowdown of 10%")
        return 2
    print("no false alarm, and the slowdown was caught")
    return 0


if __name__ == "__main__":
    sys.exit(main())
