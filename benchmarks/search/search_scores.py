#!/usr/bin/env python3
"""Scores the strategies on recorded spaces, and plots how they converge.

    benchmarks/search/search_scores.py spaces/*/*.csv.gz --plot convergence.png

Tables in one folder are one kernel on several devices. A score is the optimum's time over the best
time found, averaged over seeds and tables.
"""

import argparse
import csv
import gzip
import json
import random
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from matplotlib import pyplot

# The mean score after each number of evaluations.
Curve: TypeAlias = np.ndarray[Any, Any]
Run = dict[str, Any]

OTHER_STRATEGIES = [
    "random",
    "annealing",
    "genetic",
    "firefly",
    "bayes-gp",
    "bayes-forest",
    "bayes-extra-trees",
    "bayes-boosted",
    "two-stage",
    "starchart",
]


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path
        with gzip.open(path, "rt") as stream:
            self.header, *self.rows = csv.reader(stream)
        self.time = self.header.index("time_ms")
        status = self.header.index("status")
        times = np.array([row[self.time] if row[status] == "ok" else "inf" for row in self.rows])
        self.scores = times.astype(float).min() / times.astype(float)

    def write(self, path: Path, rows: Iterable[list[str]]) -> Path:
        with path.open("w") as stream:
            csv.writer(stream).writerows([self.header, *rows])
        return path

    def shuffled_rows(self) -> list[list[str]]:
        outcomes = random.Random(self.path.name).sample(self.rows, len(self.rows))
        pairs = zip(self.rows, outcomes, strict=True)
        return [row[: self.time] + outcome[self.time :] for row, outcome in pairs]


@dataclass
class Study:
    portune: Path
    tables: list[Table]
    seeds: int
    folder: Path

    def replay(self, tables: list[Table], *flags: object) -> list[Run]:
        command = map(str, [self.portune, "replay", *(table.path for table in tables), *flags])
        printed = subprocess.run(list(command), capture_output=True, check=True).stdout
        runs: list[Run] = json.loads(printed)["runs"]
        return runs

    def replay_all(self, *flags: object) -> list[Run]:
        return self.replay(self.tables, "--seeds", self.seeds, *flags)

    def curve(self, runs: list[Run]) -> Curve:
        scores = {str(table.path): table.scores for table in self.tables}
        best = [np.maximum.accumulate(scores[run["table"]][run["rows"]]) for run in runs]
        return np.array(np.mean(best, axis=0))

    def with_priors(self, priors: dict[Table, Path], *flags: object) -> list[Run]:
        """Each table hears the priors of the other devices."""
        runs = []
        for table in self.tables:
            others = (
                f"--prior={prior}"
                for other, prior in priors.items()
                if other is not table and other.path.parent == table.path.parent
            )
            runs += self.replay([table], *others, *flags)
        return runs

    def searched_priors(self, cold: list[Run], budget: int) -> list[Run]:
        """A prior is what a cold search had found after 100 evaluations."""
        found = {(run["table"], run["seed"]): run["rows"][:100] for run in cold}
        runs = []
        for seed in range(self.seeds):
            priors = {
                table: table.write(
                    self.folder / f"{index}.csv",
                    (table.rows[row] for row in found[str(table.path), seed]),
                )
                for index, table in enumerate(self.tables)
            }
            runs += self.with_priors(priors, "--seed", seed, "--budget", budget)
        return runs

    def shuffled_priors(self, budget: int) -> list[Run]:
        priors = {
            table: table.write(self.folder / f"{index}.csv", table.shuffled_rows())
            for index, table in enumerate(self.tables)
        }
        return self.with_priors(priors, "--seeds", self.seeds, "--budget", budget)


def score_auto(study: Study) -> dict[str, Curve]:
    curves = {}

    def show(name: str, runs: list[Run], *budgets: int) -> None:
        curves[name] = study.curve(runs)
        scores = (f"{curves[name][budget - 1]:.4f} at {budget}" for budget in budgets)
        print(f"{name}: {', '.join(scores)}", flush=True)

    cold = study.replay_all("--budget", 200)
    show("auto", cold, 50, 100, 200)
    show("auto, 16 in flight", study.replay_all("--budget", 100, "--in-flight", 16), 50, 100)
    show("auto, other devices in full", study.replay_all("--budget", 50, "--transfer"), 10, 20, 50)
    show("auto, 100 points per other device", study.searched_priors(cold, 20), 10, 20)
    show("auto, shuffled priors", study.shuffled_priors(100), 50, 100)
    stopped = study.replay_all()
    print(
        f"auto, no budget: {np.mean([run['score'] for run in stopped]):.4f} "
        f"after {np.mean([len(run['rows']) for run in stopped]):.0f} evaluations"
    )
    return curves


def score_other(study: Study, strategy: str) -> Curve:
    # Some strategies plan for their budget, so a short search is no part of a long one.
    curves = [
        study.curve(study.replay_all("--strategy", strategy, "--budget", budget))
        for budget in (50, 100, 200)
    ]
    print(f"{strategy}: {', '.join(f'{c[-1]:.4f} at {len(c)}' for c in curves)}", flush=True)
    return curves[-1]


def plot(curves: dict[str, Curve], path: Path) -> None:
    shown = {
        "auto, other devices in full": ("#0072b2", "--"),
        "auto, 100 points per other device": ("#56b4e9", "-."),
        "auto": ("#0072b2", "-"),
        "annealing": ("#e69f00", "-"),
        "random": ("#777777", ":"),
    }
    figure, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    for name, (colour, style) in shown.items():
        if name in curves:
            axes.plot(np.arange(len(curves[name])) + 1, curves[name], style, c=colour, label=name)
    ticks = [1, 2, 5, 10, 20, 50, 100, 200]
    axes.set(xscale="log", xlim=(1, 200), ylim=(0.6, 1))
    axes.set(xlabel="Evaluations", ylabel="Optimum's time / best time found")
    axes.set_xticks(ticks, map(str, ticks))
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path, help="gzipped CSV files")
    parser.add_argument("--portune", type=Path, default=Path("build/bin/portune"))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--strategies", nargs="+", default=["auto", *OTHER_STRATEGIES])
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()

    curves: dict[str, Curve] = {}
    with tempfile.TemporaryDirectory() as folder:
        study = Study(
            options.portune, list(map(Table, options.tables)), options.seeds, Path(folder)
        )
        for name in options.strategies:
            curves |= score_auto(study) if name == "auto" else {name: score_other(study, name)}
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
