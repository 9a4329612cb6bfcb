"""A script's metrics, and the objective that portune is to pursue."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from portune.errors import UnsupportedError
from portune.exploration import Parameters
from portune.expressions import checked, evaluate
from portune.translation import formula_of

Entry = TypeVar("Entry", str, bool)
Metrics = Mapping[str, str | Callable[[Any], Any]]

# The name of the constant by which a problem tells its size.
SIZE_KEY = "script_size_key"
# What an objective may read: its name in a result, and in portune.
_MEASURED = {"time": "time_ms", "compile_time": "compile_ms", "benchmark_time": "benchmark_ms"} | {
    name: name for name in ("wall_ms", "transfer_ms", "end_to_end_ms", "energy_j", "power_w")
}
_COUNTERS = {"energy": "energy_j", "power": "power_w", "end_to_end": "end_to_end_ms"}
# The objectives whose direction Kernel Tuner knows.
_MINIMISED = {"time", "energy", "cost", "loss"}
_MAXIMISED = {
    "fitness", "GFLOP/s", "TFLOP/s", "GB/s", "TB/s", "GFLOPS/W", "TFLOPS/W", "GFLOP/J", "TFLOP/J",
}  # fmt: skip


def read_metrics(metrics: Metrics | None) -> Metrics:
    for name, metric in (metrics or {}).items():
        if isinstance(metric, str):
            checked(metric)
        elif not callable(metric):
            raise TypeError(f"metrics[{name!r}] must be a string or a function")
    return metrics or {}


def add_metrics(results: Iterable[dict[str, Any]], metrics: Metrics) -> None:
    for result in results:
        if "__error__" not in result:
            for name, metric in metrics.items():
                result[name] = _value_of(metric, result)


@dataclass(frozen=True)
class Goal:
    # The objective's key in a result.
    name: str
    higher_is_better: bool
    flags: Sequence[str]


def read_goal(
    objective: str | list[str] | None,
    higher_is_better: bool | list[bool] | None,
    objectives: Mapping[str, bool] | None,
    metrics: Metrics,
    parameters: Parameters,
    size_key: int,
) -> Goal:
    """An objective that is not among the metrics is for portune to know."""
    name = _only(list(objectives) if objectives else objective) or "time"
    maximise = _only(list(objectives.values()) if objectives else higher_is_better)
    if maximise is None and name in metrics.keys() - _MINIMISED - _MAXIMISED:
        raise ValueError(f"objective={name!r} needs objective_higher_is_better")
    if maximise is None:
        maximise = name in _MAXIMISED
    flag = "--objective=max:" if maximise else "--objective="
    if name in metrics:
        # The run keeps it for every size, but the script's constants in it hold for this one.
        formula = (
            f"{_formula_for(name, metrics, parameters)} if {SIZE_KEY} == {size_key} else 1 / 0"
        )
        stored = name.translate(str.maketrans("=<>`", "____"))
        if name in _MEASURED or name in _COUNTERS:
            stored = f"script_{name}"
        return Goal(name, maximise, [f"--metric={stored}={formula}", flag + stored])
    name = _COUNTERS.get(name, name)
    is_default = name == "time" and not maximise
    return Goal(name, maximise, [] if is_default else [flag + _MEASURED.get(name, name)])


def _formula_for(name: str, metrics: Metrics, parameters: Parameters) -> str:
    label = f"objective={name!r}"
    try:
        return formula_of(
            label,
            lambda values: _AsResult(values, metrics)[name],
            parameters,
            [*_MEASURED.values()],
        )
    except (KeyError, NameError) as error:
        raise UnsupportedError(
            label, f"it may read only parameters, earlier metrics and {', '.join(_MEASURED)}"
        ) from error


def _only(given: Entry | list[Entry] | None) -> Entry | None:
    if not isinstance(given, list):
        return given
    if len(given) != 1:
        raise UnsupportedError(
            "objectives or objective with several entries",
            "choose one, and bound the others, as in flags=['--limit', 'time_ms<=2']",
        )
    return given[0]


def _value_of(metric: str | Callable[[Any], Any], result: Mapping[str, Any]) -> object:
    return evaluate(metric, result) if isinstance(metric, str) else metric(result)


class _AsResult(Mapping[str, Any]):
    """portune's names under a result's. A metric is worked out only if it is read."""

    def __init__(self, values: Mapping[str, Any], metrics: Metrics) -> None:
        self._values = values
        self._metrics = metrics

    def __getitem__(self, name: str) -> object:
        if name not in self._metrics:
            return self._values[_MEASURED.get(name, name)]
        earlier = list(self._metrics.items())[: list(self._metrics).index(name)]
        return _value_of(self._metrics[name], _AsResult(self._values, dict(earlier)))

    def __iter__(self) -> Iterator[str]:
        return iter({**dict.fromkeys(self._values), **_MEASURED, **self._metrics})

    def __len__(self) -> int:
        return sum(1 for _ in self)
