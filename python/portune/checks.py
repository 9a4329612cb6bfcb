"""How an output is compared. Each of these can stand in `answer`, in the place of an array."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from portune.geometry import Size

ADVICE_ON_CHECKS = (
    "Without an answer, the first configuration is taken to be right. For an output whose layout "
    "depends on the parameters, put portune.Sum(), Sorted() or Unchecked() into answer"
)


@dataclass(frozen=True, eq=False)
class Check:
    """Without `expected`, the output is compared with the first configuration's.

    Only the elements from `begin` up to `end` count. Either may depend on the parameters, as a
    string or a function. They pass within `atol + rtol * abs(expected)`.
    """

    comparison: ClassVar[str]
    expected: Any = None
    _: KW_ONLY
    begin: Size | None = None
    end: Size | None = None
    atol: float | None = None
    rtol: float | None = None


class ElementWise(Check):
    """Each element is as expected."""

    comparison = "ElementWise"


class Sorted(Check):
    """The elements are those expected, in any order."""

    comparison = "Sorted"


class Sum(Check):
    """The elements add up to `expected`, a number or an array's sum."""

    comparison = "Sum"


class Unchecked(Check):
    """Scratch space, which may hold anything."""

    comparison = "Ignore"


def are_answered(checks: Iterable[Check]) -> bool:
    """Whether no output is judged by the first configuration's."""
    return all(check.expected is not None or isinstance(check, Unchecked) for check in checks)
