"""Tunes a sparse matrix-vector product, checked against NumPy's."""

from pathlib import Path
from typing import Any

import numpy as np

from portune import tune_kernel


def tune(
    rows: int = 100_000, strategy_options: dict[str, int] | None = None
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    random = np.random.default_rng(1)
    lengths = random.integers(0, 64, rows)
    row_starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    columns = random.integers(0, rows, row_starts[-1], dtype=np.int32)
    values = random.random(columns.size, dtype=np.float32)
    x = random.random(rows, dtype=np.float32)
    y = np.full(rows, np.nan, np.float32)
    product = np.bincount(np.repeat(np.arange(rows), lengths), values * x[columns], rows)

    return tune_kernel(
        "spmv",
        Path(__file__).with_name("spmv.cl"),
        rows,
        [y, row_starts, columns, values, x, np.int32(rows)],
        {"block_size_x": [32, 64, 128, 256], "lanes": [1, 4, 16, 32]},
        grid_div_x=["block_size_x / lanes"],
        restrictions=["block_size_x >= 4 * lanes"],
        answer=[product, None, None, None, None, None],
        metrics={"GFLOP/s": f"2e-6 * {columns.size} / time"},
        strategy_options=strategy_options,
    )


if __name__ == "__main__":
    tune()
