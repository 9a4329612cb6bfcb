#!/usr/bin/env python3
"""Fit portune's learners and scikit-learn's to the same rows of recorded spaces.

    python benchmarks/models/learners_vs_scikit_learn.py spaces/*/*.csv.gz

Needs `pip install scikit-learn pandas`. In each table the columns before `time_ms` are parameters.
A feature is the rank of a parameter's value, and the target is log time. The tree models have the
same settings on both sides, and the others the nearest there are. Times are CPU time on one thread.
"""

import argparse
import subprocess
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits

BUILD = Path(__file__).resolve().parents[2] / "build"
TEST_ROWS = 2000


@dataclass
class Split:
    rows: NDArray[np.float64]
    targets: NDArray[np.float64]
    test_rows: NDArray[np.float64]
    test_targets: NDArray[np.float64]

    def error(self, predictions: NDArray[np.float64]) -> float:
        """Return the mean relative error of the times."""
        return float(np.mean(np.abs(np.expm1(predictions - self.test_targets))))


@dataclass
class Peer:
    """The scikit-learn models that do the work of one of ours, given the width of a row."""

    averaged: Callable[[int], list[Any]]
    for_deviation: Callable[[], list[Any]] = list
    standardise: bool = False


PEERS = {
    "tree": Peer(lambda _: [DecisionTreeRegressor(random_state=0)]),
    "forest": Peer(lambda _: [RandomForestRegressor(random_state=0)]),
    "extra-trees": Peer(lambda _: [ExtraTreesRegressor(random_state=0)]),
    "boosted": Peer(
        lambda _: [GradientBoostingRegressor(random_state=0)],
        for_deviation=lambda: [
            GradientBoostingRegressor(loss="quantile", alpha=quantile, random_state=0)
            for quantile in (0.16, 0.84)
        ],
    ),
    "neural": Peer(
        lambda _: [
            MLPRegressor(
                hidden_layer_sizes=(32,),
                activation="tanh",
                batch_size=32,
                learning_rate_init=0.02,
                early_stopping=True,
                random_state=seed,
            )
            for seed in range(10)
        ],
        standardise=True,
    ),
    "gaussian-process": Peer(
        lambda width: [
            GaussianProcessRegressor(
                ConstantKernel() * Matern(np.ones(width), nu=2.5) + WhiteKernel()
            )
        ],
        standardise=True,
    ),
}


def draw_split(table: Path, training_rows: int) -> Split:
    frame = pd.read_csv(table).query("status == 'ok'")
    parameters = frame.iloc[:, : frame.columns.get_loc("time_ms")]
    ranks = parameters.loc[:, parameters.nunique() > 1].rank(method="dense").to_numpy()
    rows = (ranks - 1) / (ranks.max(axis=0) - 1)
    targets = np.log(frame["time_ms"].to_numpy())
    order = np.random.default_rng(0).permutation(len(frame))
    training, test = order[:training_rows], order[training_rows:][:TEST_ROWS]
    return Split(rows[training], targets[training], rows[test], targets[test])


def try_portune(learner: str, split: Split, build: Path) -> tuple[float, float, float]:
    """Return the error, and the seconds taken to fit and to predict."""
    counts = [split.rows.shape[1], len(split.rows), len(split.test_rows)]
    numbers = [*counts, *split.rows.flat, *split.targets, *split.test_rows.flat]
    output = subprocess.check_output(
        [build / "benchmarks" / "fit_learner", learner],
        input=" ".join(map(str, numbers)),
        text=True,
    )
    fit, predict, *predictions = map(float, output.split())
    return split.error(np.array(predictions)), fit, predict


def try_scikit_learn(peer: Peer, split: Split) -> tuple[float, float, float]:
    """Return the same as try_portune."""
    rows, test_rows, centre, spread = split.rows, split.test_rows, 0.0, 1.0
    if peer.standardise:
        scaler = StandardScaler().fit(rows)
        rows, test_rows = scaler.transform(rows), scaler.transform(test_rows)
        centre, spread = split.targets.mean(), split.targets.std()
    averaged = peer.averaged(rows.shape[1])
    models = averaged + peer.for_deviation()

    started = time.process_time()
    for model in models:
        model.fit(rows, (split.targets - centre) / spread)
    fitted = time.process_time()
    outputs = [
        model.predict(test_rows, return_std=True)[0]
        if isinstance(model, GaussianProcessRegressor)
        else model.predict(test_rows)
        for model in models
    ]
    predicted = time.process_time()
    error = split.error(centre + spread * np.mean(outputs[: len(averaged)], axis=0))
    return error, fitted - started, predicted - fitted


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--rows", nargs="+", type=int, default=[100, 400], help="to train on")
    parser.add_argument("--learners", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--build", type=Path, default=BUILD)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    threadpool_limits(1)

    print("Means over the tables: portune / scikit-learn\n")
    print(f"| Learner | Rows | Error, % | Fit, ms | Predict {TEST_ROWS:,} rows, ms |")
    print("|---|---|---|---|---|")
    for count in arguments.rows:
        splits = [draw_split(table, count) for table in arguments.tables]
        for learner in arguments.learners:
            ours = np.mean([try_portune(learner, s, arguments.build) for s in splits], axis=0)
            theirs = np.mean([try_scikit_learn(PEERS[learner], s) for s in splits], axis=0)
            cells = [
                f"{unit * our:.1f} / {unit * their:.1f}"
                for unit, our, their in zip((100, 1000, 1000), ours, theirs, strict=True)
            ]
            print(f"| {learner} | {count:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
