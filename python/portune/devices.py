"""Turns Kernel Tuner's `device` and `platform` into portune's devices."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from portune import program
from portune.errors import PortuneError

Choice = TypeVar("Choice")

_CLASS_KEYS = ("model", "backend", "runtime", "driver", "compute_units", "power_limit_w")


@dataclass(frozen=True)
class Devices:
    # As `portune devices --json` lists them.
    listed: Sequence[Mapping[str, Any]]
    # The flags that select them.
    flags: Sequence[str]

    @property
    def most_group_items(self) -> int:
        return max(int(device["max_work_group_size"]) for device in self.listed)

    def of_class(self, device_class: Mapping[str, Any]) -> Mapping[str, Any] | None:
        """The first of them that belongs to it."""
        alike = (d for d in self.listed if all(d[key] == device_class[key] for key in _CLASS_KEYS))
        return next(alike, None)


def split_device_flags(flags: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those that `portune devices` must be given too, and the others."""
    if isinstance(flags, str):
        raise TypeError("flags must be a list of words")
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for flag in ("--devices", "--cpu-parts"):
        parser.add_argument(flag, dest=flag, action="append", default=[])
    found, others = parser.parse_known_args([str(word) for word in flags])
    return [f"{flag}={value}" for flag, values in vars(found).items() for value in values], others


def choose_devices(
    language: str,
    device: int | str,
    platform: int,
    launcher: Sequence[str] = (),
    selection: Sequence[str] = (),
) -> Devices:
    flags = [*selection, *([f"--devices={device}"] if isinstance(device, str) else [])]
    everything = program.run("devices", "--json", *flags, launcher=launcher).json()["devices"]
    usable = [each for each in everything if each["backend"] == language.lower()]
    if not usable:
        raise PortuneError(f"there is no {language} device; `portune devices` lists what there is")
    if isinstance(device, str) or ((flags or launcher) and (device, platform) == (0, 0)):
        return Devices(usable, flags)
    runtimes = list(dict.fromkeys(each["runtime"] for each in usable))
    runtime = _pick("platform", platform if language == "OpenCL" else 0, runtimes)
    chosen = _pick("device", int(device), [each for each in usable if each["runtime"] == runtime])
    parts = [flag for flag in flags if not flag.startswith("--devices")]
    return Devices([chosen], [*parts, f"--devices={chosen['number']}"])


def _pick(label: str, number: int, choices: Sequence[Choice]) -> Choice:
    if not 0 <= number < len(choices):
        raise ValueError(f"{label}={number}, but the last is {len(choices) - 1}")
    return choices[number]
