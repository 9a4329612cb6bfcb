#!/usr/bin/env python3
"""Tunes the polybench suite, and races each winner against -O3 and Polly on the plain nest.

    benchmarks/suites/polybench.py tune runs                  # searches, and builds all the racers
    benchmarks/suites/polybench.py race runs -o times.json    # wants a quiet machine

Either goes on where it was stopped. To race again, name another file.
"""

import argparse
import json
import math
import re
import statistics
import subprocess
import tempfile
from array import array
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SUITE = ROOT / "suites/polybench"
KERNELS = ["syr2k", "3mm", "heat-3d", "lu", "covariance", "floyd-warshall"]

# Only an early Polly recognises a matrix product.
EARLY = ["position=early", "process-unprofitable"]
POLLY_OPTIONS = {
    "polly": [],
    "polly-early": EARLY,
    "polly-stripmine": [*EARLY, "vectorizer=stripmine"],
    "polly-large-tiles": [*EARLY, "default-tile-size=128"],
    "polly-long-tiles": [*EARLY, "tile-sizes=32,1024,32"],
    "polly-no-tiles": [*EARLY, "tiling=false"],
}
# The fastest of a group stands for it.
GROUPS = {
    "tuned": ["tuned"],
    "default": ["default"],
    "-O3": ["gcc", "clang"],
    "Polly": list(POLLY_OPTIONS),
}
# After these rounds, a racer leaves if its best is this many times its group's lowest median.
OPENING_ROUNDS, HOPELESS = 3, 1.3

Json = dict[str, Any]
Times = dict[str, list[float]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    steps = parser.add_subparsers(required=True, dest="step")
    tuning, racing = steps.add_parser("tune"), steps.add_parser("race")
    for step in (tuning, racing):
        step.add_argument("folder", type=Path, help="for the runs and the racers, at one size")
        step.add_argument("--kernel", action="append", choices=KERNELS, help="(default: all)")
    tuning.add_argument("--portune", default=ROOT / "build/bin/portune")
    tuning.add_argument("--budget", default="200")
    tuning.add_argument("--size", default="medium")
    racing.add_argument("-o", "--output", type=Path, required=True, help="for every sample")
    racing.add_argument("--rounds", type=int, default=25)
    return parser.parse_args()


def program_of(kernel: str) -> Json:
    program: Json = json.loads((SUITE / f"{kernel}.json").read_text())["Program"]
    return program


def filled_in(command: list[str], values: Json) -> list[str]:
    def text(placeholder: re.Match[str]) -> str:
        value = values[placeholder[1]]
        return str(int(value) if isinstance(value, bool) else value)

    return [re.sub(r"@\{(\w+)\}", text, word) for word in command]


def build_commands(kernel: str, standing: Json) -> dict[str, list[str]]:
    """All derive from the problem's own command, so all have its flags and sizes."""
    (command,) = program_of(kernel)["Build"]
    tuned, default = (
        filled_in(command, standing["sizes"] | standing[role]["configuration"])
        for role in ("winner", "default")
    )
    plain = [word.replace("/tuned.c", "/plain.c") for word in default]
    commands = {"tuned": tuned, "default": default, "clang": plain, "gcc": ["gcc", *plain[1:]]}
    for name, options in POLLY_OPTIONS.items():
        commands[name] = [*plain, "-mllvm", "-polly"]
        for option in ["only-func=kernel", *options]:
            commands[name] += ["-mllvm", f"-polly-{option}"]
    return commands


def time_ms(racer: Path, result: str = "/dev/null") -> float:
    return float(subprocess.check_output([racer, result], text=True).removeprefix("time_ms:"))


def result_of(racer: Path, check: Json) -> "array[Any]":
    with tempfile.NamedTemporaryFile() as result:
        time_ms(racer, result.name)
        return array("d" if check["Format"] == "double" else "i", result.read())


def require_agreement(kernel: str, racers: list[Path]) -> None:
    """portune has checked the tuned version against the plain nest, but not what Polly makes."""
    (check,) = program_of(kernel)["Check"]
    tolerance = check.get("Tolerance", {"Absolute": 0, "Relative": 0})
    absolute, relative = tolerance["Absolute"], tolerance["Relative"]
    expected = result_of(racers[0], check)
    for racer in racers[1:]:
        result = result_of(racer, check)
        if result != expected and not all(
            math.isclose(a, b, abs_tol=absolute, rel_tol=relative)
            for a, b in zip(result, expected, strict=True)
        ):
            raise SystemExit(f"{racer} disagrees with {racers[0]}")


def tune(arguments: argparse.Namespace, kernel: str) -> None:
    folder = arguments.folder.resolve() / kernel
    folder.mkdir(parents=True, exist_ok=True)
    command = [arguments.portune, "tune", f"polybench/{kernel}", "-o", folder / "run.h5", "--json"]
    command += ["--budget", arguments.budget, "--size", arguments.size]
    (standing,) = json.loads(subprocess.check_output(command))["standings"]
    commands = build_commands(kernel, standing)
    for name, build in commands.items():
        build[build.index("-o") + 1] = str(folder / name)
        subprocess.run(build, cwd=SUITE, check=True)
    require_agreement(kernel, [folder / name for name in commands])
    print(kernel, *(f"{n}={v}" for n, v in standing["winner"]["configuration"].items()), flush=True)


def fastest(times: Times, group: list[str]) -> tuple[float, str]:
    return min((statistics.median(times[name]), name) for name in group)


def race(folder: Path, rounds: int) -> Times:
    times: Times = {name: [] for group in GROUPS.values() for name in group}
    racers = list(times)
    for done in range(rounds):
        if done == OPENING_ROUNDS:
            racers = [
                name
                for group in GROUPS.values()
                for name in group
                if min(times[name]) < HOPELESS * fastest(times, group)[0]
            ]
        for name in racers:
            times[name].append(time_ms(folder / name))
        racers.reverse()
    return {name: times[name] for name in racers}


def print_table(races: dict[str, Times]) -> None:
    print("| Kernel | Tuned | Default | `-O3` | Polly | Over `-O3` | Over Polly |")
    print("|---|---|---|---|---|---|---|")
    for kernel, times in races.items():
        tuned, default, plain, polly = (
            fastest(times, [name for name in group if name in times]) for group in GROUPS.values()
        )
        cells = [f"{tuned[0]:.1f}", f"{default[0]:.1f}"]
        cells += [f"{ms:.1f} ({name})" for ms, name in (plain, polly)]
        cells += [f"{ms / tuned[0]:.2f}x" for ms, _ in (plain, polly)]
        print(f"| `{kernel}` | {' | '.join(cells)} |")


def main() -> None:
    arguments = parse_arguments()
    kernels = arguments.kernel or KERNELS
    if arguments.step == "tune":
        for kernel in kernels:
            tune(arguments, kernel)
        return
    races = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
    for kernel in kernels:
        if kernel not in races:
            races[kernel] = race(arguments.folder.resolve() / kernel, arguments.rounds)
            arguments.output.write_text(json.dumps(races))
    print_table(races)


if __name__ == "__main__":
    main()
