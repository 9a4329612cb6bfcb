"""Launch sizes, by Kernel Tuner's rules."""

import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from portune.exploration import Parameters
from portune.expressions import checked, evaluate
from portune.terms import text_of
from portune.translation import formula_of

Size = int | str | Callable[[Any], Any]
Sizes = Size | Iterable[Size]

_AXES = "xyz"
_DEFAULT_BLOCK = ("256", "1", "1")


def block_names(given: Sequence[str] | None, parameters: Parameters) -> list[str]:
    """A name for each axis, which need not be a parameter's."""
    if isinstance(given, str) or len(given or ()) > len(_AXES):
        raise ValueError("block_size_names must be a list of at most three names")
    usual = [f"block_size_{axis}" for axis in _AXES]
    spelling = {name.lower(): name for name in parameters}
    found = [name if name in parameters else spelling.get(name, name) for name in usual]
    return [*(given or ()), *found[len(given or ()) :]]


def block_sizes(names: Sequence[str], parameters: Parameters) -> list[str]:
    return [
        name if name in parameters else default
        for name, default in zip(names, _DEFAULT_BLOCK, strict=True)
    ]


def launch_keys(
    problem_size: Sizes,
    divisors: Sequence[Sizes | None],
    names: Sequence[str],
    parameters: Parameters,
) -> dict[str, Any]:
    totals = _totals(problem_size, parameters)
    groups = []
    for axis, total, divisor, name in zip(_AXES, totals, divisors, names, strict=True):
        if divisor is None:
            product = name if name in parameters else "1"
        else:
            factors = [size_text(f"grid_div_{axis}", each, parameters) for each in _listed(divisor)]
            product = " * ".join(factors) or "1"
        # Not T1's GridDivX, since a function's divisor may be a fraction.
        groups.append(f"math.ceil({total} / ({product}))")
    return {
        "GlobalSizeType": "CUDA",
        "GlobalSize": dict(zip(_AXES.upper(), groups, strict=True)),
        "LocalSize": dict(zip(_AXES.upper(), block_sizes(names, parameters), strict=True)),
    }


def size_text(label: str, size: object, parameters: Parameters) -> str:
    if isinstance(size, str):
        return f"int({checked(size)})"
    if callable(size):
        return formula_of(label, size, parameters)
    if isinstance(size, numbers.Real):
        return text_of(size)
    raise TypeError(f"{label}: expected a number, a string or a function, but got {size!r}")


def _listed(sizes: Sizes) -> list[Size]:
    return list(sizes) if isinstance(sizes, Iterable) and not isinstance(sizes, str) else [sizes]


def _three(sizes: Sizes) -> list[Size]:
    listed = _listed(sizes)
    if not 1 <= len(listed) <= len(_AXES):
        raise ValueError("problem_size must have one, two or three sizes")
    return [*listed, 1, 1][: len(_AXES)]


def _totals(problem_size: Sizes, parameters: Parameters) -> list[str]:
    def along(axis: int, function: Callable[[Any], Any]) -> Callable[[Any], object]:
        def total(values: Mapping[str, Any]) -> object:
            size = _three(function(values))[axis]
            return evaluate(f"int({size})", values) if isinstance(size, str) else size

        return total

    if callable(problem_size):
        problem_size = [along(axis, problem_size) for axis in range(len(_AXES))]
    return [size_text("problem_size", size, parameters) for size in _three(problem_size)]
