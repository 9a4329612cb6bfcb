"""Follows a function of the parameters down all its branches, without reading its source.

The function is called with terms in place of numbers. Where it tests one, it is told True, and
later called again for False. A parameter that it uses in a way that no term can record, as a key
or in `math.log2`, is given each of its values instead. So the calls multiply only with the branches
and with those parameters, and not with the size of the space.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from portune.errors import UnsupportedError
from portune.terms import NeedsValues, Term, Value

Parameters = Mapping[str, Sequence[Value]]
Function = Callable[[Any], Any]
Text = TypeVar("Text", bound=Hashable)

_MOST_CALLS = 2_000_000
# Past either of these, values are tried in place of terms. A loop may need a value to end, and
# sorting terms takes every order for possible.
_MOST_TESTS_IN_A_CALL = 64
_MOST_TESTS = 10_000


@dataclass(frozen=True)
class Notation(Generic[Text]):
    """How to write down what a function does."""

    result: Callable[[Any], Text]
    branch: Callable[[str, Text, Text], Text]
    is_among: Callable[[str, Sequence[Value]], str]
    # What stands for a call that raised one of `excused`.
    failure: Text
    excused: type[Exception]


class _Path(Mapping[str, Any]):
    """The parameters, as one call sees them. Where nothing is settled, it takes the first way."""

    def __init__(
        self,
        names: Parameters,
        by_value: set[str],
        values: dict[str, Value],
        tests: dict[str, bool],
    ) -> None:
        self._names = names
        self._by_value = by_value
        self._values = values
        self._tests = tests
        self.stand_ins: set[str] = set()
        # The parameters and tests that this call was the first to meet.
        self.forks: list[str | Term] = []

    def __getitem__(self, name: str) -> Value | Term:
        if name in self._values:
            return self._values[name]
        values = self._names[name]
        if name not in self._by_value:
            self.stand_ins.add(name)
            return Term(name, frozenset([name]), self._decide)
        self.forks.append(name)
        return self._values.setdefault(name, values[0])

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def copy(self) -> dict[str, Any]:
        return dict(self)

    def _decide(self, test: Term) -> bool:
        if test.text not in self._tests:
            if len(self._tests) == _MOST_TESTS_IN_A_CALL:
                raise NeedsValues(test.names)
            self.forks.append(test)
        return self._tests.setdefault(test.text, True)


class Exploration(Generic[Text]):
    """`label` names the function in errors. The `measured` names have no list of values."""

    def __init__(
        self,
        label: str,
        function: Function,
        parameters: Parameters,
        notation: Notation[Text],
        measured: Iterable[str] = (),
    ) -> None:
        self._label = label
        self._function = function
        self._notation = notation
        self._parameters = parameters
        self._names = {**dict.fromkeys(measured, ()), **parameters}
        self._by_value: set[str] = set()
        self._calls = 0
        self._tests = 0
        self._error: Exception | None = None
        self._has_returned = False
        self.stand_ins: set[str] = set()

    @property
    def names_read(self) -> set[str]:
        return self.stand_ins | self._by_value

    def write(self, by_value: Iterable[str] = ()) -> Text:
        self._by_value.update(by_value)
        while True:
            self.stand_ins, self._tests, self._has_returned = set(), 0, False
            try:
                text = self._follow({}, {})
            except NeedsValues as need:
                self._give_values(need.names)
                continue
            if self._error and not self._has_returned:
                raise self._error
            return text

    def _give_values(self, names: frozenset[str]) -> None:
        if not names & self._parameters.keys():
            raise UnsupportedError(
                self._label,
                "it does more with a measurement than arithmetic and comparisons. Write it as a "
                "string, which may use math.sqrt, math.log and the like",
            ) from None
        self._by_value |= names & self._parameters.keys()

    def _follow(self, values: dict[str, Value], tests: dict[str, bool]) -> Text:
        """Calls the function, then goes back through its forks and takes the other ways."""
        path = _Path(self._names, self._by_value, values, tests)
        text = self._call(path)
        self.stand_ins |= path.stand_ins
        for fork in reversed(path.forks):
            if isinstance(fork, Term):
                self._tests += 1
                if self._tests > _MOST_TESTS:
                    raise NeedsValues(self.stand_ins)
                del tests[fork.text]
                other = self._follow(values.copy(), tests | {fork.text: False})
                text = text if text == other else self._notation.branch(fork.text, text, other)
            else:
                alike = {text: [values.pop(fork)]}
                for value in self._parameters[fork][1:]:
                    other = self._follow(values | {fork: value}, tests.copy())
                    alike.setdefault(other, []).append(value)
                text = self._choice(fork, list(alike.items()))
        return text

    def _call(self, path: _Path) -> Text:
        self._calls += 1
        if self._calls > _MOST_CALLS:
            raise UnsupportedError(
                self._label,
                f"following it takes over {_MOST_CALLS:,} calls. Write it as a string, or as "
                "several functions that each read fewer parameters",
            )
        try:
            text = self._notation.result(self._function(path))
        except Exception as error:
            if path.stand_ins:
                # A stand-in may be the cause, or a path that no configuration takes.
                raise NeedsValues(path.stand_ins) from None
            if not isinstance(error, self._notation.excused):
                raise
            self._error = error
            return self._notation.failure
        self._has_returned = True
        return text

    def _choice(self, name: str, cases: list[tuple[Text, list[Value]]]) -> Text:
        """Halves the cases, so that a long list of values does not nest deeply."""
        if len(cases) == 1:
            return cases[0][0]
        first, rest = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        test = self._notation.is_among(name, [value for _, values in first for value in values])
        return self._notation.branch(test, self._choice(name, first), self._choice(name, rest))
