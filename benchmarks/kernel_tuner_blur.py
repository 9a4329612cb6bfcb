"""Tunes the given configurations of problems/blur.json with Kernel Tuner, verified.

Reads them as a JSON list on standard input, and prints the seconds that tuning took. Starting
Python and preparing the data are left out of that time.
"""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy as np
import pyopencl
from scipy import ndimage

SIDE = 4096


def find_device(kind: str) -> tuple[int, int]:
    """The platform and device numbers of the first device of this kind."""
    wanted = pyopencl.device_type.GPU if kind == "gpu" else pyopencl.device_type.CPU
    for platform_number, platform in enumerate(pyopencl.get_platforms()):
        for device_number, device in enumerate(platform.get_devices()):
            if device.type & wanted:
                return platform_number, device_number
    raise SystemExit(f"there is no {kind}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["cpu", "gpu"])
    platform, device = find_device(parser.parse_args().kind)
    configurations: list[dict[str, int]] = json.load(sys.stdin)
    names = list(configurations[0])

    random = np.random.default_rng(1)
    image = random.random((SIDE, SIDE), dtype=np.float32)
    weights = random.random((7, 7), dtype=np.float32)
    answer = ndimage.correlate(image, weights, mode="nearest")
    arguments: list[Any] = [np.zeros_like(image), image, weights, np.int32(SIDE)]

    start = time.perf_counter()
    results, _ = kernel_tuner.tune_kernel(
        "blur",
        (Path(__file__).parent / "problems/blur.cl").read_text(),
        (SIDE, SIDE),
        arguments,
        {name: sorted({row[name] for row in configurations}) for name in names},
        restrictions=[any_of(configurations)],
        grid_div_x=["block_size_x", "tile_size_x"],
        grid_div_y=["block_size_y", "tile_size_y"],
        answer=[answer, None, None, None],
        atol=1e-3,
        lang="OpenCL",
        platform=platform,
        device=device,
        quiet=True,
    )
    seconds = time.perf_counter() - start
    json.dump(
        {"version": kernel_tuner.__version__, "configurations": len(results), "seconds": seconds},
        sys.stdout,
    )


def any_of(configurations: list[dict[str, int]]) -> str:
    """A condition that holds for exactly these configurations."""
    terms = (
        " and ".join(f"{name} == {value}" for name, value in row.items()) for row in configurations
    )
    return " or ".join(f"({term})" for term in terms)


if __name__ == "__main__":
    main()
