"""Runs Kernel Tuner on our problems, for the benchmarks that compare with it.

It reads a request as JSON on standard input and prints the answer likewise. Starting Python and
preparing the data are left out of all times.

    sweep   a list of blur's configurations; gives the seconds that tuning them took
    anneal  {"problem", "best", "seed", "budget", "limit_s"}; gives the seconds and evaluations that
            simulated annealing took to come within 5% of the configuration `best`
"""

import argparse
import contextlib
import json
import math
import random
import sys
import time
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy as np
from kernel_tuner.accuracy import Tunable
from scipy import ndimage

ROOT = Path(__file__).parents[2]
PROBLEMS = ROOT / "benchmarks/problems"
SIDE = 4096
HOTSPOT_STEPS = 23
NEAR = 1.05

Configuration = dict[str, int]
# The arguments of kernel_tuner.tune_kernel.
Problem = dict[str, Any]


def blur() -> Problem:
    generator = np.random.default_rng(1)
    image = generator.random((SIDE, SIDE), dtype=np.float32)
    weights = generator.random((7, 7), dtype=np.float32)
    space = json.loads((PROBLEMS / "blur.json").read_text())["ConfigurationSpace"]
    return {
        "kernel_name": "blur",
        "kernel_source": (PROBLEMS / "blur.cl").read_text(),
        "problem_size": (SIDE, SIDE),
        "arguments": [np.zeros_like(image), image, weights, np.int32(SIDE)],
        "tune_params": {p["Name"]: eval(p["Values"]) for p in space["TuningParameters"]},
        "restrictions": [condition["Expression"] for condition in space["Conditions"]],
        "grid_div_x": ["block_size_x", "tile_size_x"],
        "grid_div_y": ["block_size_y", "tile_size_y"],
        "answer": [ndimage.correlate(image, weights, mode="nearest"), None, None, None],
        "atol": 1e-3,
    }


def blur_in_cuda() -> Problem:
    problem = blur()
    out, image, weights, side = problem["arguments"]
    return problem | {
        "kernel_source": (PROBLEMS / "blur.cu").read_text(),
        "arguments": [out, image, side],
        "cmem_args": {"weight": weights},
        "answer": problem["answer"][:3],
    }


def hotspot() -> Problem:
    """The kernel and space of rodinia/hotspot. It times one launch, and verifies nothing."""

    def work_items(c: Configuration) -> tuple[int, int]:
        overlap = 2 * c["fused_steps"] if c["local_tiles"] else 0
        width = c["group_x"] * c["cells_x"] * c["vector_width"] - overlap
        height = c["group_y"] * c["cells_y"] - overlap
        return math.ceil(SIDE / width) * c["group_x"], math.ceil(SIDE / height) * c["group_y"]

    suite = ROOT / "suites/rodinia"
    grid = np.random.default_rng(1).random((SIDE, SIDE), dtype=np.float32)
    weights = np.array([(0.3, 0.03, 1e-5, 80)], dtype="f4,f4,f4,f4")[0]
    side = np.int32(SIDE)
    steps = Tunable("fused_steps", {count: np.int32(count) for count in range(1, 9)})
    return {
        "kernel_name": "hotspot",
        "kernel_source": "".join(
            (suite / name).read_text() for name in ("common/vectors.cl", "hotspot/hotspot.cl")
        ),
        "problem_size": work_items,
        "arguments": [grid, grid + 320, grid * 0, weights, side, side, np.int32(0), side, steps],
        "block_size_names": ["group_x", "group_y"],
        "tune_params": {
            "group_x": [4, 8, 12, 16, 20, 24, 32, 48, 64, 96, 128, 256],
            "group_y": [1, 2, 3, 4, 6, 8, 10, 12, 16, 24, 32],
            "cells_x": [1, 2, 3, 4],
            "cells_y": [1, 2, 3, 4, 6, 8],
            "vector_width": [1, 2, 4, 8, 16],
            "fused_steps": list(range(1, 9)),
            "local_tiles": [0, 1, 2],
            "local_power": [0, 1],
            "unroll_steps": [0, 1],
        },
        "restrictions": [
            "16 <= group_x * group_y <= 1024",
            "cells_x * cells_y <= 16",
            "local_tiles > 0 or (fused_steps == 1 and not local_power)",
            "local_tiles == 0 or vector_width == 1",
            "cells_x * cells_y * vector_width <= 64",
            "local_tiles < 2 or fused_steps > 1",
            "local_tiles == 0 or min(group_x * cells_x, group_y * cells_y) >= 4 * fused_steps",
            "(local_tiles + local_power) * group_x * cells_x * group_y * cells_y * 4 <= 48 * 1024",
            "not unroll_steps or (fused_steps > 1 and fused_steps * cells_x * cells_y <= 32)",
        ],
    }


def on_device(kind: str) -> Problem:
    """Selects the first device of this kind."""
    if kind == "cuda":
        return {"lang": "CuPy", "quiet": True}
    # A machine that has CuPy may lack it.
    import pyopencl

    wanted = pyopencl.device_type.GPU if kind == "gpu" else pyopencl.device_type.CPU
    for platform_number, platform in enumerate(pyopencl.get_platforms()):
        for device_number, device in enumerate(platform.get_devices()):
            if device.type & wanted:
                place = {"platform": platform_number, "device": device_number}
                return place | {"lang": "OpenCL", "quiet": True}
    raise SystemExit(f"there is no {kind}")


def any_of(configurations: list[Configuration]) -> str:
    """A condition that holds for exactly these configurations."""
    terms = (
        " and ".join(f"{name} == {value}" for name, value in row.items()) for row in configurations
    )
    return " or ".join(f"({term})" for term in terms)


def sweep(kind: str, configurations: list[Configuration]) -> dict[str, Any]:
    values = {name: sorted({row[name] for row in configurations}) for name in configurations[0]}
    problem = blur_in_cuda() if kind == "cuda" else blur()
    problem |= {"tune_params": values, "restrictions": [any_of(configurations)]} | on_device(kind)
    start = time.perf_counter()
    results, _ = kernel_tuner.tune_kernel(**problem)
    return {"configurations": len(results), "seconds": time.perf_counter() - start}


def whole_time(result: dict[str, Any]) -> float:
    launches = math.ceil(HOTSPOT_STEPS / result.get("fused_steps", HOTSPOT_STEPS))
    return float(launches * result["time"])


class DoneError(Exception):
    """Ends a search, for which Kernel Tuner has no other way."""


def anneal(kind: str, request: dict[str, Any]) -> dict[str, Any]:
    problem = {"blur": blur, "hotspot": hotspot}[request["problem"]]() | on_device(kind)
    only_best = {name: [int(value)] for name, value in request["best"].items()}
    measured, _ = kernel_tuner.tune_kernel(
        **problem | {"tune_params": only_best, "restrictions": None}
    )
    best_ms = whole_time(measured[0])
    times_ms: list[float] = []

    def watched_time(result: dict[str, Any]) -> float:
        times_ms.append(whole_time(result))
        if times_ms[-1] <= NEAR * best_ms or time.perf_counter() - start > request["limit_s"]:
            raise DoneError
        return times_ms[-1]

    random.seed(request["seed"])
    np.random.seed(request["seed"])
    start = time.perf_counter()
    with contextlib.suppress(DoneError):
        # It starts afresh whenever it has cooled.
        while True:
            kernel_tuner.tune_kernel(
                **problem,
                metrics={"whole_time": watched_time},
                objective="whole_time",
                objective_higher_is_better=False,
                strategy="simulated_annealing",
                strategy_options={"max_fevals": request["budget"]},
            )
    return {
        "seconds": time.perf_counter() - start,
        "evaluations": len(set(times_ms)),
        "over_best": min(times_ms) / best_ms,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["sweep", "anneal"])
    parser.add_argument("kind", choices=["cpu", "gpu", "cuda"])
    options = parser.parse_args()
    request = json.load(sys.stdin)
    # Kernel Tuner prints, however quiet it is told to be.
    with contextlib.redirect_stdout(sys.stderr):
        task = sweep if options.task == "sweep" else anneal
        answer = task(options.kind, request)
    json.dump(answer | {"version": kernel_tuner.__version__}, sys.stdout)


if __name__ == "__main__":
    main()
