"""Parameters and restrictions."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from portune.errors import UnsupportedError
from portune.exploration import Function, Parameters
from portune.expressions import checked, holds
from portune.terms import Value
from portune.translation import conditions_of

Restriction = str | Callable[..., Any]

_T1_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}
# To Kernel Tuner these are orders to the device, and not macros.
_DEVICE_SETTINGS = ("nvml_gr_clock", "nvml_mem_clock", "nvml_pwr_limit", "tegra_gr_clock")


@dataclass(frozen=True)
class Space:
    parameters: Parameters
    conditions: Sequence[str] = ()

    def allows(self, configuration: Mapping[str, Value]) -> bool:
        return all(
            configuration[name] in values for name, values in self.parameters.items()
        ) and all(holds(condition, configuration) for condition in self.conditions)

    def position(self, configuration: Mapping[str, Value]) -> list[int]:
        """For sorting in the order in which the values were given."""
        return [values.index(configuration[name]) for name, values in self.parameters.items()]

    def t1(self) -> dict[str, Any]:
        return {
            "TuningParameters": [
                _t1_parameter(name, values) for name, values in self.parameters.items()
            ],
            "Conditions": [{"Expression": condition} for condition in self.conditions],
        }


def read_space(
    tune_params: Mapping[str, Iterable[Any]],
    restrictions: Restriction | Iterable[Restriction] | None = None,
) -> Space:
    parameters = {name: _values_of(name, values) for name, values in tune_params.items()}
    if isinstance(restrictions, str) or callable(restrictions):
        restrictions = [restrictions]
    conditions: list[str] = []
    for position, restriction in enumerate(restrictions or ()):
        label = f"restrictions[{position}]"
        if isinstance(restriction, str):
            conditions.append(checked(restriction))
        elif callable(restriction):
            conditions += conditions_of(
                label, _taking_dict(label, restriction, parameters), parameters
            )
        else:
            raise UnsupportedError(
                f"{label}, a {type(restriction).__name__},", "give a string or a function"
            )
    return Space(parameters, conditions)


def _t1_parameter(name: str, values: Sequence[Any]) -> dict[str, Any]:
    """The first value is the default. Unless that is declared, portune may pick a stand-in."""
    default = {} if values[0] == min(values) else {"Default": values[0]}
    return {"Name": name, "Type": _T1_TYPES[type(values[0])], "Values": values, **default}


def _values_of(name: str, given: Iterable[Any]) -> list[Value]:
    label = f"tune_params[{name!r}]"
    if name in _DEVICE_SETTINGS:
        raise UnsupportedError(label, "portune never changes clocks or power limits")
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"{label} must be a list of values")
    values: list[Any] = [_plain(value) for value in given]
    types = set(map(type, values))
    if not values:
        raise ValueError(f"{label} is empty")
    if types == {int, float}:
        values = [float(value) for value in values]
    elif len(types) > 1 or not types <= _T1_TYPES.keys():
        raise UnsupportedError(
            f"{label} with values of {' and '.join(sorted(kind.__name__ for kind in types))}",
            "make them all numbers, all booleans or all strings",
        )
    if any(isinstance(value, float) and not math.isfinite(value) for value in values):
        raise ValueError(f"{label} has a value that is not finite")
    return list(dict.fromkeys(values))


def _plain(value: object) -> object:
    if isinstance(value, np.floating):
        return float(str(value))  # float32's 0.1 is to stay 0.1
    return value.item() if isinstance(value, np.generic) else value


def _taking_dict(label: str, function: Callable[..., Any], parameters: Parameters) -> Function:
    """A restriction takes a dict, parameters by their names, or all of them in order."""
    declared = inspect.signature(function).parameters.values()
    if any(each.kind is each.VAR_KEYWORD for each in declared):
        return lambda values: function(**values)
    named = [each.name for each in declared if each.name in parameters]
    required = [
        each.name
        for each in declared
        if each.default is each.empty and each.kind is not each.VAR_POSITIONAL
    ]
    if named and set(required) <= set(named):
        return lambda values: function(**{name: values[name] for name in named})
    if len(required) == 1:
        return function
    if not named and len(required) in (0, len(parameters)):
        return lambda values: function(*values.values())
    unknown = ", ".join(name for name in required if name not in parameters)
    raise TypeError(f"{label} takes {unknown}, but the parameters are {', '.join(parameters)}")
