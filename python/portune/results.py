"""A run's results, in the shape that Kernel Tuner gives them."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from portune import program, util
from portune.checks import ADVICE_ON_CHECKS
from portune.devices import Devices
from portune.errors import NothingValidError
from portune.space import Space

Result = dict[str, Any]

_NOT_TIMED_APART = ("verification_time", "strategy_time", "framework_time")
# By T4's name for it: portune's status, and Kernel Tuner's marker.
_FAILURES = {
    "constraints": ("invalid", util.InvalidConfig),
    "compile": ("compile_failed", util.CompilationFailedConfig),
    "runtime": ("runtime_failed", util.RuntimeFailedConfig),
    "correctness": ("wrong_result", util.RuntimeFailedConfig),
    "timeout": ("timeout", util.RuntimeFailedConfig),
}


@dataclass(frozen=True)
class Standing:
    """What one class of device has found."""

    label: str
    device: Mapping[str, Any]
    results: list[Result]
    winner: Result | None


def read_standings(
    tuning: program.Outcome, run: Path, problem: str, devices: Devices, space: Space
) -> list[Standing]:
    """Raises unless some device has a winner."""
    # mpirun's own failures have the status of no valid result too.
    if tuning.status and not tuning.output:
        raise tuning.failure("nothing could be tuned")
    best = ("best", run, "--json", f"--problem={problem}")
    summaries = program.run(*best, tolerate=program.NO_VALID_RESULT).json()["standings"]
    # A resumed run may also hold other devices.
    standings = [
        _standing_of(summary, device, run, space)
        for summary in summaries
        if (device := devices.of_class(summary["device_class"]))
    ]
    if not any(standing.winner for standing in standings):
        error = NothingValidError(f"no configuration is valid:\n{tuning.messages}{tuning.output}")
        if any(summary["counts"]["wrong_result"] for summary in summaries):
            error.add_note(ADVICE_ON_CHECKS)
        raise error
    return standings


def environment_of(
    standings: Sequence[Standing], objective: str, higher_is_better: bool
) -> dict[str, Any]:
    """It describes the device whose winner is best."""
    winners = {each.label: each.winner for each in standings if each.winner}
    best, *others = winners.values()
    if others:
        best = util.get_best_config(winners.values(), objective, higher_is_better)
    device = next(each.device for each in standings if each.winner is best)
    results = [result for each in standings for result in each.results]
    return {
        "device_name": device["model"],
        "platform_name": device["runtime"],
        "driver_version": device["driver"],
        "best_config": best,
        "best_configs": winners,
        **{
            f"total_{name}": sum(result[name] for result in results)
            for name in ("compile_time", "benchmark_time", *_NOT_TIMED_APART)
        },
    }


def parameters_in(params: Mapping[str, Any]) -> dict[str, Any]:
    """A result's measurements must not become macros. They follow its parameters."""
    is_result = "times" in params and "time" in params
    return dict(
        itertools.takewhile(lambda item: not is_result or item[0] != "time", params.items())
    )


def _standing_of(
    summary: Mapping[str, Any], device: Mapping[str, Any], run: Path, space: Space
) -> Standing:
    label = summary["device"]
    selection = (f"--problem={summary['problem']}", f"--device={label}")
    entries = program.run("export", run, "--format=t4", *selection).json()["results"]
    results = [_result_of(each, label) for each in entries if space.allows(each["configuration"])]
    won = summary["winner"]
    winners = (each for each in results if won and won["configuration"].items() <= each.items())
    return Standing(label, device, results, next(winners, None))


def _result_of(entry: Mapping[str, Any], device: str) -> Result:
    times = entry["times"]
    time, *counters = entry["measurements"]
    measured = {
        "time": time["value"],
        "times": times["runtimes"],
        "compile_time": times.get("compilation", 0.0),
        "benchmark_time": times.get("benchmark", 0.0),
        **dict.fromkeys(_NOT_TIMED_APART, 0.0),
        "timestamp": entry.get("timestamp"),
        "status": "ok",
        "device": device,
        **{
            name: times[key]
            for key, name in (("wall", "wall_ms"), ("data", "transfer_ms"))
            if key in times
        },
        **{counter["name"]: counter["value"] for counter in counters},
    }
    configuration: Result = entry["configuration"]
    if entry["invalidity"] != "correct":
        status, marker = _FAILURES[entry["invalidity"]]
        # As in Kernel Tuner, a failure has no time.
        del measured["time"], measured["times"]
        measured |= {"__error__": marker(), "status": status, "reason": entry["reason"]}
    # The parameters come first, and keep their values whatever they are called.
    return configuration | measured | configuration
