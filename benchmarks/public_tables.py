#!/usr/bin/env python3
"""Makes the tables that `headline.sh search` and `portability` take, from the published files.

    benchmarks/public_tables.py spaces benchmark_hub -o data
    benchmarks/public_tables.py portability opencl-predictions-with-aiwc -o data

The second needs `pip install rdata`. docs/public-data.md says where the checkouts come from.
"""

import argparse
import csv
import gzip
import io
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

SIX_CARDS = ["A100", "A4000", "A6000", "MI250X", "W6600", "W7800"]
# By the hub's name for the folder.
SPACES = {
    "convolution_milo": SIX_CARDS,
    "dedispersion_milo": SIX_CARDS,
    "gemm": ["RTX_2080_Ti", "RTX_3090", "RTX_Titan"],
}
NOT_COUNTERS = ["run", "invocation", "kernel_time", "total_time"]


def only_file(checkout: Path, pattern: str) -> Path:
    found = sorted(checkout.rglob(pattern))
    if len(found) != 1:
        sys.exit(
            f"{checkout} has {len(found)} files {pattern}, not 1; "
            "check out the commit that docs/public-data.md names"
        )
    return found[0]


def rounded(time_ms: float) -> str:
    """To the digits that the figures were measured with. More would break ties differently."""
    return f"{time_ms:.6g}"


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(path, "wt", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows([header, *rows])
    print(path)


def convert_space(portune: Path, cache: Path, table: Path) -> None:
    export = subprocess.run([portune, "export", cache], stdout=subprocess.PIPE, text=True)
    if export.returncode != 0:
        sys.exit(export.returncode)
    rows = list(csv.DictReader(io.StringIO(export.stdout)))
    for row in rows:
        row["time_ms"] = row["time_ms"] and rounded(float(row["time_ms"]))
    names = list(rows[0])
    # The table's path names its problem and its device.
    parameters = names[names.index("device") + 1 : names.index("time_ms")]
    header = [*parameters, "time_ms", "status", "compile_ms", "benchmark_ms"]
    write_table(table, header, ([row[name] for name in header] for row in rows))


def convert_spaces(portune: Path, hub: Path, output: Path) -> None:
    for folder, cards in SPACES.items():
        for card in cards:
            table = output / "spaces" / folder.removesuffix("_milo") / f"{card}.csv.gz"
            convert_space(portune, only_file(hub, f"{folder}/{card}.json.gz"), table)


def convert_portability(checkout: Path, output: Path) -> None:
    import rdata

    runs = rdata.read_rda(only_file(checkout, "full_dat.Rda"))["full_dat"]
    keys = ["application", "kernel", "size", "device"]
    counters = [name for name in runs.columns if name not in keys + NOT_COUNTERS]
    rows = []
    for (application, kernel, size, device), repeats in runs.groupby(keys, observed=True):
        time_us = repeats["kernel_time"].median()
        workload = f"{application}/{kernel}/{size}"
        values = [repeats[name].median() for name in counters]
        rows.append([application, workload, device, rounded(time_us / 1000), *values])
    header = ["application", "workload", "device", "time_ms", *counters]
    write_table(output / "portability" / "opendwarfs.csv.gz", header, sorted(rows))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", choices=["spaces", "portability"])
    parser.add_argument("checkout", type=Path, help="of the repository that publishes them")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    parser.add_argument("--portune", type=Path, default=Path("build/bin/portune"))
    options = parser.parse_args()
    if options.tables == "spaces":
        convert_spaces(options.portune, options.checkout, options.output)
    else:
        convert_portability(options.checkout, options.output)


if __name__ == "__main__":
    main()
