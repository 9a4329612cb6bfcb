"""Tunes a sum, whose partial results differ in number from one configuration to the next."""

from typing import Any

import numpy as np

import portune

SOURCE = """
__kernel void reduce(__global float* sums, __global const float* terms, int n) {
  __local float partial[block_size_x];
  const int item = get_local_id(0);
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    sum += terms[i];
  }
  partial[item] = sum;
  for (int step = block_size_x / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) {
      partial[item] += partial[item + step];
    }
  }
  if (item == 0) {
    sums[get_group_id(0)] = partial[0];
  }
}
"""


def tune(
    n: int = 1 << 22, strategy_options: dict[str, int] | None = None
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    tune_params = {"block_size_x": [64, 128, 256], "groups": [32, 128, 512, 2048]}
    terms = np.random.default_rng(1).random(n, dtype=np.float32)
    sums = np.zeros(max(tune_params["groups"]), np.float32)

    return portune.tune_kernel(
        "reduce",
        SOURCE,
        "groups",
        [sums, terms, np.int32(n)],
        tune_params,
        grid_div_x=[],
        restrictions=lambda block_size_x, groups: block_size_x * groups <= n,
        answer=[portune.Sum(terms.sum(dtype=np.float64), end="groups"), None, None],
        metrics={"GB/s": lambda p: terms.nbytes / p["time"] / 1e6},
        strategy_options=strategy_options,
    )


if __name__ == "__main__":
    tune()
