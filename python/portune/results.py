"""A run's results, in the shape that Kernel Tuner gives them."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from portune import program, util
from portune.devices import Devices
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

    device: Mapping[str, Any]
    # Its entry of `portune best --json`.
    summary: Mapping[str, Any]
    results: list[Result]

    @property
    def winner(self) -> Result | None:
        if not self.summary["winner"]:
            return None
        configuration = self.summary["winner"]["configuration"]
        return next((each for each in self.results if configuration.items() <= each.items()), None)


def read_standings(
    run: Path, summaries: list[dict[str, Any]], devices: Devices, space: Space
) -> list[Standing]:
    """A resumed run may also hold other devices, and configurations that are no longer allowed."""
    standings = []
    for summary in summaries:
        if device := devices.of_class(summary["device_class"]):
            selection = (f"--problem={summary['problem']}", f"--device={summary['device']}")
            entries = program.run("export", run, "--format=t4", *selection).json()["results"]
            results = [
                _result_of(entry, summary["device"])
                for entry in entries
                if space.allows(entry["configuration"])
            ]
            standings.append(Standing(device, summary, results))
    return standings


def failed(result: Result, reason: str, invalidity: str = "correctness") -> Result:
    """As in Kernel Tuner, a failure has no time."""
    status, marker = _FAILURES[invalidity]
    kept = {name: value for name, value in result.items() if name not in ("time", "times")}
    return kept | {"__error__": marker(), "status": status, "reason": reason}


def environment_of(
    standings: Sequence[Standing], objective: str, higher_is_better: bool
) -> dict[str, Any]:
    """It describes the device whose winner is best."""
    winners = {each.summary["device"]: winner for each in standings if (winner := each.winner)}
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
        measured = failed(measured, entry["reason"], entry["invalidity"])
    # The parameters come first, and keep their values whatever they are called.
    return configuration | measured | configuration
