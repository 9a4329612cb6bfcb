#!/usr/bin/env python3
"""Compares what `tune --counters` gets from CUPTI with what Nsight Compute sees of the same kernel.

    benchmarks/instruments/counters_vs_ncu.py benchmarks/problems/blur_cuda.json

Both look at the problem's default configuration, launched by portune, with clocks and caches left
alone. It exits with 1 if a counter is absent or differs by more than --tolerance.
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

NCU_METRICS = {
    "sm_active_cycles": "sm__cycles_active.sum",
    "achieved_occupancy_percent": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "eligible_warps": "smsp__warps_eligible.avg.per_cycle_active",
    "warp_instructions": "smsp__inst_executed.sum",
    "thread_instructions": "smsp__thread_inst_executed.sum",
    "warp_instructions_per_cycle": "sm__inst_executed.avg.per_cycle_active",
    "dram_read_bytes": "dram__bytes_read.sum",
    "dram_write_bytes": "dram__bytes_write.sum",
    "l1_traffic_bytes": "l1tex__t_bytes.sum",
    "l2_traffic_bytes": "lts__t_bytes.sum",
    "l1_hit_percent": "l1tex__t_sector_hit_rate.pct",
    "l2_hit_percent": "lts__t_sector_hit_rate.pct",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problem", type=Path, help="a T1 file with a CUDA kernel")
    parser.add_argument("--portune", default=Path(__file__).parents[2] / "build/bin/portune")
    parser.add_argument("--tolerance", type=float, default=5, help="in percent (default: 5)")
    return parser.parse_args()


def tuning_command(arguments: argparse.Namespace, run: Path) -> list[str | Path]:
    options = ["--budget", "1", "--devices", "cuda", "--compilers", "1"]
    return [arguments.portune, "tune", arguments.problem, "-o", run, *options]


def counted_by_portune(arguments: argparse.Namespace, folder: Path) -> dict[str, float]:
    run, table = folder / "counted.h5", folder / "counted.csv"
    subprocess.run([*tuning_command(arguments, run), "--counters"], check=True, stdout=sys.stderr)
    subprocess.run([arguments.portune, "export", run, "--format", "csv", "-o", table], check=True)
    row = next(csv.DictReader(table.read_text().splitlines()))
    return {name: float(row[name]) for name in NCU_METRICS if row.get(name)}


def counted_by_ncu(arguments: argparse.Namespace, folder: Path) -> dict[str, float]:
    """The medians over some launches after the first."""
    kernel = json.loads(arguments.problem.read_text())["KernelSpecification"]["KernelName"]
    log = folder / "ncu.csv"
    ncu: list[str | Path] = ["ncu", "--clock-control", "none", "--cache-control", "none"]
    ncu += ["--target-processes", "all", "--kernel-name", kernel.partition("<")[0]]
    ncu += [
        "--launch-skip",
        "3",
        "--launch-count",
        "5",
        "--metrics",
        ",".join(NCU_METRICS.values()),
    ]
    ncu += ["--csv", "--print-units", "base", "--log-file", log]
    subprocess.run(
        ncu + tuning_command(arguments, folder / "ncu.h5"), check=True, stdout=sys.stderr
    )
    rows = list(csv.DictReader(line for line in log.read_text().splitlines() if line[:1] == '"'))
    return {
        name: statistics.median(
            float(row["Metric Value"].replace(",", ""))
            for row in rows
            if row["Metric Name"] == metric
        )
        for name, metric in NCU_METRICS.items()
    }


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        ours = counted_by_portune(arguments, Path(folder))
        theirs = counted_by_ncu(arguments, Path(folder))
    print(f"{'counter':28} {'portune':>14} {'ncu':>14} {'difference':>10}")
    agree = True
    for name, expected in theirs.items():
        value = ours.get(name, float("nan"))
        percent = 0 if value == expected else 100 * (value - expected) / (expected or value)
        agree = agree and abs(percent) <= arguments.tolerance
        print(f"{name:28} {value:14.6g} {expected:14.6g} {percent:+9.2f}%")
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
