"""The helpers of `kernel_tuner.util` that scripts use on their results."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any


class ErrorConfig(str):
    """The `__error__` of a result that failed. It is the name of its class."""

    def __new__(cls, *_: object) -> "ErrorConfig":
        return super().__new__(cls, cls.__name__)


class InvalidConfig(ErrorConfig):
    pass


class CompilationFailedConfig(ErrorConfig):
    pass


class RuntimeFailedConfig(ErrorConfig):
    """Also for a wrong result and a timeout."""


def get_best_config(
    results: Iterable[dict[str, Any]],
    objective: str = "time",
    objective_higher_is_better: bool = False,
) -> dict[str, Any]:
    valid = [result for result in results if "__error__" not in result]
    if not valid:
        raise ValueError("no result is valid")
    pick = max if objective_higher_is_better else min
    return pick(valid, key=lambda result: result[objective])


def get_config_string(
    params: Mapping[str, Any],
    keys: Collection[str] | None = None,
    units: Mapping[str, str] | None = None,
) -> str:
    return ", ".join(
        f"{name}={format(value, '.3f' if isinstance(value, float) else '')}"
        + (units or {}).get(name, "")
        for name, value in params.items()
        if not keys or name in keys
    )
