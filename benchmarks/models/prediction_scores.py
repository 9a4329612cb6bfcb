#!/usr/bin/env python3
"""Scores `train` and `predict` on a table, leaving one application out at a time.

    benchmarks/models/prediction_scores.py opendwarfs.csv.gz --sources gtx1080

Each application is predicted from its rows on one source device, by a model that was trained on
all the other applications. A split's score is its finishing time over the ideal split's, for every
workload and pair of devices.
"""

import argparse
import csv
import gzip
import io
import resource
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from statistics import geometric_mean, median

Row = dict[str, str]
# By workload, then by device.
Times = dict[str, dict[str, float]]


@dataclass
class Score:
    time_errors: list[float] = field(default_factory=list)
    splits: list[float] = field(default_factory=list)

    def add(self, predicted: Times, measured: Times, source: str) -> None:
        for workload, guess in predicted.items():
            truth = {d: t for d, t in measured[workload].items() if d in guess}
            self.time_errors += [
                max(guess[d] / t, t / guess[d]) for d, t in truth.items() if d != source
            ]
            for a, b in combinations(truth, 2):
                share = guess[b] / (guess[a] + guess[b])
                finish = max(share * truth[a], (1 - share) * truth[b])
                self.splits.append(finish * (1 / truth[a] + 1 / truth[b]))

    def __str__(self) -> str:
        return (
            f"split {geometric_mean(self.splits):.3f} (median {median(self.splits):.4f}), "
            f"time {geometric_mean(self.time_errors):.3f} (median {median(self.time_errors):.3f})"
        )


def times_in(rows: list[Row], column: str = "time_ms") -> Times:
    times: Times = defaultdict(dict)
    for row in rows:
        times[row["workload"]][row["device"]] = float(row[column])
    return times


def at_typical_speeds(training: Times, query: Times, source: str) -> Times:
    ratios = defaultdict(list)
    for times in training.values():
        for device, time in times.items():
            if source in times:
                ratios[device].append(time / times[source])
    return {w: {d: t[source] * median(r) for d, r in ratios.items()} for w, t in query.items()}


def write_table(path: Path, rows: list[Row]) -> Path:
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def report(portune: Path, rows: list[Row], source: str, models: dict[str, Path]) -> None:
    measured = times_in(rows)
    scores: dict[str, Score] = defaultdict(Score)
    covered = []
    for application, model in models.items():
        query = [r for r in rows if r["application"] == application and r["device"] == source]
        if not query:
            continue
        table = write_table(model.with_suffix(".csv"), query)
        answer = list(csv.DictReader(io.StringIO(output_of(portune, "predict", model, table))))
        training = times_in([r for r in rows if r["application"] != application])
        for name, predicted in {
            "time_ms": times_in(answer),
            "median_ms": times_in(answer, "median_ms"),
            "typical speeds": at_typical_speeds(training, times_in(query), source),
            "equal speeds": {
                w: dict.fromkeys(measured[w], t[source]) for w, t in times_in(query).items()
            },
        }.items():
            scores[name].add(predicted, measured, source)
        covered += [
            float(r["low_ms"]) <= measured[r["workload"]][r["device"]] <= float(r["high_ms"])
            for r in answer
            if r["device"] != source and r["device"] in measured[r["workload"]]
        ]
    print(f"From {source}: the 80% intervals cover {sum(covered) / len(covered):.1%}")
    for name, score in scores.items():
        print(f"  {name:<16}{score}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="a gzipped CSV with a column `application`")
    parser.add_argument("--sources", nargs="+", help="default: every device")
    parser.add_argument("--portune", type=Path, default=Path("build/bin/portune"))
    arguments = parser.parse_args()
    with gzip.open(arguments.table, "rt") as stream:
        rows = list(csv.DictReader(stream))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output_of(arguments.portune, "train", arguments.table, "-o", folder / "all.h5")
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"Training on all of it takes {usage.ru_utime + usage.ru_stime:.2f} s of CPU time")
        models: dict[str, Path] = {}
        for application in sorted({row["application"] for row in rows}):
            rest = [row for row in rows if row["application"] != application]
            models[application] = folder / f"{len(models)}.h5"
            table = write_table(folder / "rest.csv", rest)
            output_of(arguments.portune, "train", table, "-o", models[application])
        for source in arguments.sources or sorted({row["device"] for row in rows}):
            report(arguments.portune, rows, source, models)


if __name__ == "__main__":
    main()
