"""Tunes a matrix product for the most GFLOP/s, checked against a plain kernel's.

Only the import differs from a script for Kernel Tuner.
"""

from pathlib import Path
from typing import Any

import numpy as np

import portune as kernel_tuner

SOURCE = Path(__file__).with_name("matmul.cl")


def tune(
    n: int = 512, strategy_options: dict[str, int] | None = None
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    a, b = np.random.default_rng(1).random((2, n, n), dtype=np.float32)
    arguments = [np.zeros_like(a), a, b, np.int32(n)]
    group = {"block_size_x": 8, "block_size_y": 8}
    product = kernel_tuner.run_kernel("plain", SOURCE, (n, n), arguments, group)[0]

    def tiles_fit(p: dict[str, int]) -> bool:
        return all(n % (p[f"block_size_{axis}"] * p[f"tile_{axis}"]) == 0 for axis in "xy")

    return kernel_tuner.tune_kernel(
        "tiled",
        SOURCE,
        (n, n),
        arguments,
        {"block_size_x": [8, 32], "block_size_y": [2, 8], "tile_x": [1, 4, 8], "tile_y": [1, 3, 4]},
        grid_div_x=["block_size_x", "tile_x"],
        grid_div_y=["block_size_y", "tile_y"],
        restrictions=tiles_fit,
        answer=[product, None, None, None],
        metrics={"GFLOP/s": lambda p: 2 * n**3 / p["time"] / 1e6},
        objective="GFLOP/s",
        strategy_options=strategy_options,
    )


if __name__ == "__main__":
    results, env = tune()
    print(kernel_tuner.util.get_best_config(results, "GFLOP/s", objective_higher_is_better=True))
