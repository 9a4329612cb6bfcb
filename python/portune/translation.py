"""Turns functions of the parameters into conditions, formulas and preprocessor branches."""

import itertools
import math
import numbers
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from portune.errors import UnsupportedError
from portune.exploration import Exploration, Function, Notation, Parameters, Text
from portune.expressions import evaluate, holds
from portune.terms import Value, text_of

Conditions = tuple[str, ...]

_MOST_COMPARISONS = 20_000
_TRIAL_MEASUREMENTS = (0.0131, 0.9, 427.0)
# Of an expression, in portune.
_MOST_BYTES = 1_000_000
_NEVER: Conditions = ("False",)
_UNDEFINED = "(1 // 0)"


def conditions_of(label: str, function: Function, parameters: Parameters) -> Conditions:
    """Conditions that all hold just where the function is true."""

    def agrees(conditions: Conditions, point: dict[str, Value]) -> bool:
        try:
            expected = bool(function(dict(point)))
        except ZeroDivisionError:
            expected = False
        return all(holds(condition, point) for condition in conditions) == expected

    notation = Notation(
        lambda result: () if result else _NEVER, _either, _is_among, _NEVER, ZeroDivisionError
    )
    return _translate(label, function, parameters, notation, agrees)


def formula_of(
    label: str, function: Function, parameters: Parameters, measured: Sequence[str] = ()
) -> str:
    """It is undefined where the function raises, as it may for what the restrictions rule out."""

    def agrees(formula: str, point: dict[str, Value]) -> bool:
        expected = _number_from(lambda: function(dict(point)))
        actual = _number_from(lambda: evaluate(formula, point))
        if isinstance(expected, float) and isinstance(actual, float):
            # A float32 among the function's constants rounds its result.
            return math.isclose(expected, actual, rel_tol=1e-6 if measured else 0)
        return expected == actual

    notation = Notation(text_of, "({1} if {0} else {2})".format, _is_among, _UNDEFINED, Exception)
    return _translate(label, function, parameters, notation, agrees, measured)


def source_of(label: str, function: Function, parameters: Parameters) -> str:
    """Source in which the preprocessor picks the text that the function gives."""

    def is_among(name: str, values: Sequence[Value]) -> str:
        whole = [int(value) for value in values if isinstance(value, int)]
        if not whole:
            raise UnsupportedError(
                label, f"its text depends on {name}, which #if cannot test. Use integers for it"
            )
        return " || ".join(f"{name} == {value}" for value in whole)

    notation = Notation(
        str,
        "#if {}\n{}\n#else\n{}\n#endif".format,
        is_among,
        '#error "the script raised an exception for this configuration"',
        Exception,
    )
    return Exploration(label, function, parameters, notation).write(by_value=parameters)


def _translate(
    label: str,
    function: Function,
    parameters: Parameters,
    notation: Notation[Text],
    agrees: Callable[[Text, dict[str, Value]], bool],
    measured: Sequence[str] = (),
) -> Text:
    """`is` and `isinstance` tell a term from a value unseen, so the result is put to the test."""
    exploration = Exploration(label, function, parameters, notation, measured)
    values = {**parameters, **dict.fromkeys(measured, _TRIAL_MEASUREMENTS)}
    for by_value in ((), parameters):
        text = exploration.write(by_value)
        points = _points(values, exploration.names_read) if exploration.stand_ins else ()
        if len(str(text).encode()) <= _MOST_BYTES and all(agrees(text, point) for point in points):
            return text
    raise UnsupportedError(
        label,
        f"no expression of up to {_MOST_BYTES:,} bytes was found for it. Write it as a string",
    )


def _points(parameters: Parameters, names: Iterable[str]) -> Iterator[dict[str, Value]]:
    """Every combination of the named parameters if they have few, or else a sample."""
    dice = random.Random(0)
    names = sorted(names)
    if math.prod(len(parameters[name]) for name in names) <= _MOST_COMPARISONS:
        combinations: Iterable[Sequence[Value]] = itertools.product(
            *map(parameters.__getitem__, names)
        )
    else:
        combinations = (
            [dice.choice(parameters[name]) for name in names] for _ in range(_MOST_COMPARISONS)
        )
    for combination in combinations:
        others = {name: dice.choice(values) for name, values in parameters.items()}
        yield others | dict(zip(names, combination, strict=True))


def _number_from(call: Callable[[], Any]) -> float | None:
    try:
        result = call()
    except Exception:
        return None
    return float(result) if isinstance(result, numbers.Real) else None


def _is_among(name: str, values: Sequence[Value]) -> str:
    if len(values) == 1:
        return f"({name} == {text_of(values[0])})"
    return f"({name} in [{','.join(map(text_of, values))}])"


def _either(test: str, then: Conditions, otherwise: Conditions) -> Conditions:
    """Keeps what both branches ask for apart, since portune counts short conditions fastest."""
    if otherwise == _NEVER:
        return (test, *then)
    if then == _NEVER:
        return (f"(not {test})", *otherwise)
    shared = [condition for condition in then if condition in otherwise]
    first, second = (
        " and ".join(condition for condition in branch if condition not in shared) or "True"
        for branch in (then, otherwise)
    )
    return (f"({first} if {test} else {second})", *shared)
