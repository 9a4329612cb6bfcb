#!/usr/bin/env python3
"""Compiles the suite's stencils with each of Halide's CPU autoschedulers into one library.

    benchmarks/stencils/halide_pipelines.py --cores 4 -o halide

It needs `pip install halide` and a C compiler. The machine that runs the library needs neither.
Like portune's kernels, the pipelines know the grid's size, and read their weights at run time.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import halide as hl
from cases import HEAT_RATE, NAMES, Array, Case, make_case

X, Y, Z = hl.Var("x"), hl.Var("y"), hl.Var("z")


def stage(value: hl.Expr) -> hl.Func:
    function = hl.Func()
    function[X, Y] = value
    return function


def weighted(image: hl.Func, weight: hl.ImageParam, radius: int) -> hl.Expr:
    taps = range(-radius, radius + 1)
    return sum(weight[u + radius, v + radius] * image[X + u, Y + v] for v in taps for u in taps)


def box(image: hl.Func) -> hl.Func:
    rows = stage(image[X - 1, Y] + image[X, Y] + image[X + 1, Y])
    return stage(rows[X, Y - 1] + rows[X, Y] + rows[X, Y + 1])


def gradients(image: hl.Func) -> tuple[hl.Expr, hl.Expr]:
    def across(v: int) -> hl.Expr:
        return image[X + 1, Y + v] - image[X - 1, Y + v]

    def down(u: int) -> hl.Expr:
        return image[X + u, Y + 1] - image[X + u, Y - 1]

    return across(-1) + 2 * across(0) + across(1), down(-1) + 2 * down(0) + down(1)


def blur(image: hl.Func, weight: hl.ImageParam) -> hl.Expr:
    return weighted(image, weight, 3)


def convolution(image: hl.Func, weight: hl.ImageParam) -> hl.Expr:
    total = weighted(stage(hl.f32(image[X, Y])), weight, 2)
    return hl.u8(hl.clamp(total + hl.f32(0.5), 0, 255))


def separable(image: hl.Func, across: hl.ImageParam, down: hl.ImageParam) -> hl.Expr:
    rows = stage(sum(across[u + 2] * image[X + u, Y] for u in range(-2, 3)))
    return sum(down[v + 2] * rows[X, Y + v] for v in range(-2, 3))


def sobel(image: hl.Func) -> hl.Expr:
    dx, dy = gradients(image)
    return hl.sqrt(dx * dx + dy * dy)


def harris(image: hl.Func) -> hl.Expr:
    dx, dy = (stage(hl.f32(1 / 12) * gradient)[X, Y] for gradient in gradients(image))
    xx, xy, yy = (box(stage(product))[X, Y] for product in (dx * dx, dx * dy, dy * dy))
    return xx * yy - xy * xy - hl.f32(0.04) * (xx + yy) * (xx + yy)


def life(cells: hl.Func) -> hl.Expr:
    block = box(cells)[X, Y]
    return hl.u8((block == 3) | ((block == 4) & (cells[X, Y] != 0)))


def heat(image: hl.Func) -> hl.Expr:
    around = sum(image[X + d, Y, Z] + image[X, Y + d, Z] + image[X, Y, Z + d] for d in (-1, 1))
    return image[X, Y, Z] + hl.f32(HEAT_RATE) * (around - 6 * image[X, Y, Z])


DEFINITIONS: list[Callable[..., hl.Expr]] = [
    blur,
    convolution,
    separable,
    sobel,
    harris,
    life,
    heat,
]


def fix_shape(buffer: hl.OutputImageParam, array: Array) -> None:
    for axis, (length, stride) in enumerate(
        zip(array.shape[::-1], array.strides[::-1], strict=True)
    ):
        buffer.dim(axis).set_bounds(0, length).set_stride(stride // array.itemsize)
        buffer.dim(axis).set_estimate(0, length)
    buffer.set_host_alignment(64 if array.size > 64 else array.itemsize)


def pipeline_of(case: Case) -> tuple[hl.Pipeline, list[hl.ImageParam]]:
    inputs = []
    for array in [case.image, *case.weights.values()]:
        element = hl.UInt(8) if array.itemsize == 1 else hl.Float(32)
        inputs.append(hl.ImageParam(element, array.ndim))
        fix_shape(inputs[-1], array)
    bounds = [(0, length) for length in case.image.shape[::-1]]
    if case.name == "life":
        image = hl.BoundaryConditions.constant_exterior(inputs[0], 0, bounds)
    else:
        image = hl.BoundaryConditions.repeat_edge(inputs[0], bounds)
    output = hl.Func()
    definition = next(each for each in DEFINITIONS if each.__name__ == case.name)
    output[(X, Y, Z)[: case.image.ndim]] = definition(image, *inputs[1:])
    fix_shape(output.output_buffer(), case.image)
    output.set_estimates(bounds)
    return hl.Pipeline(output), inputs


def schedulers(cores: int) -> dict[str, hl.AutoschedulerParams]:
    """Each is also told of more cores, or of a smaller cache, which often gives better tiles."""
    settings = {
        "adams2019": ("Adams2019", {"parallelism": cores}),
        "adams2019_fine": ("Adams2019", {"parallelism": 8 * cores}),
        "mullapudi2016": ("Mullapudi2016", {"parallelism": cores}),
        "mullapudi2016_l2": (
            "Mullapudi2016",
            {"parallelism": cores, "last_level_cache_size": 1 << 20},
        ),
        "li2018": ("Li2018", {"parallelism": cores}),
    }
    return {
        label: hl.AutoschedulerParams(name, {key: str(value) for key, value in extra.items()})
        for label, (name, extra) in settings.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    parser.add_argument("--side", type=int, default=4096)
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--target", default="host")
    arguments = parser.parse_args()
    for plugin in ("adams2019", "mullapudi2016", "li2018"):
        hl.load_plugin(str(next(Path(hl.install_dir()).glob(f"lib*/*autoschedule_{plugin}.*"))))

    target = hl.Target(f"{arguments.target}-no_asserts-no_bounds_query")
    labels = schedulers(arguments.cores)
    arguments.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        objects = []
        for case in (make_case(name, arguments.side) for name in NAMES):
            for label, scheduler in labels.items():
                pipeline, inputs = pipeline_of(case)
                pipeline.apply_autoscheduler(target, scheduler)
                function = f"{case.name}_{label}"
                objects.append(f"{folder}/{function}.o")
                pipeline.compile_to_object(objects[-1], inputs, function, target)
                # One copy serves all.
                target = target.with_feature(hl.TargetFeature.NoRuntime)
                print(function, flush=True)
        library = arguments.output / "pipelines.so"
        subprocess.run(["cc", "-shared", "-o", library, *objects, "-lm"], check=True)
    index = {"side": arguments.side, "schedules": list(labels)}
    (arguments.output / "pipelines.json").write_text(json.dumps(index))


if __name__ == "__main__":
    main()
