"""Stand-ins for parameters, which write down in portune's language what is done to them."""

import math
import numbers
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import numpy as np

Value = bool | int | float | str

# A loop over a stand-in must not fill the memory.
_LONGEST_TERM = 2000
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


class NeedsValues(BaseException):
    """No stand-in will do for these names. It passes a function's own `except Exception`."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = frozenset(names)


def text_of(value: object) -> str:
    """A term or a constant as an operand. Raises TypeError for what the language lacks."""
    if isinstance(value, Term):
        return value.text
    if isinstance(value, bool | np.bool_):
        return str(bool(value))
    if isinstance(value, str):
        return f"'{value.translate(_ESCAPES)}'"
    if isinstance(value, numbers.Real) and math.isfinite(value):
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            text = repr(int(value))
        else:
            text = repr(float(value))
        return f"({text})" if text.startswith("-") else text
    raise TypeError(f"expected a number or a string, but got {value!r}")


def _operator(form: str) -> Callable[..., Any]:
    def method(*operands: object) -> "Term":
        return Term.combine(form, *operands)

    return method


def _operators(sign: str) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _operator(f"({{0}} {sign} {{1}})"), _operator(f"({{1}} {sign} {{0}})")


class Term:
    """An expression over `names`. Python's `if` on it is answered by `decide`."""

    def __init__(self, text: str, names: frozenset[str], decide: Callable[["Term"], bool]) -> None:
        self.text = text
        self.names = names
        self._decide = decide

    @staticmethod
    def combine(form: str, *operands: object) -> "Term":
        """Fills the format string `form` with operands, of which at least one is a term."""
        terms = [operand for operand in operands if isinstance(operand, Term)]
        names = frozenset[str]().union(*(term.names for term in terms))
        try:
            text = form.format(*map(text_of, operands))
        except TypeError:
            raise NeedsValues(names) from None
        if len(text) > _LONGEST_TERM:
            raise NeedsValues(names)
        return Term(text, names, terms[0]._decide)

    def __bool__(self) -> bool:
        return self._decide(self)

    def __round__(self, digits: int | None = None) -> "Term":
        if digits is None:
            return self.combine("round({})", self)
        return self.combine("round({}, {})", self, digits)

    def _needs_values(self, *_: object) -> NoReturn:
        raise NeedsValues(self.names)

    __add__, __radd__ = _operators("+")
    __sub__, __rsub__ = _operators("-")
    __mul__, __rmul__ = _operators("*")
    __truediv__, __rtruediv__ = _operators("/")
    __floordiv__, __rfloordiv__ = _operators("//")
    __mod__, __rmod__ = _operators("%")
    __pow__, __rpow__ = _operators("**")
    __lshift__, __rlshift__ = _operators("<<")
    __rshift__, __rrshift__ = _operators(">>")
    __and__, __rand__ = _operators("&")
    __or__, __ror__ = _operators("|")
    __xor__, __rxor__ = _operators("^")
    __lt__, __gt__ = _operators("<")
    __le__, __ge__ = _operators("<=")
    __eq__ = _operator("({} == {})")
    __ne__ = _operator("({} != {})")
    __neg__ = _operator("(-{})")
    __abs__ = _operator("abs({})")
    __ceil__ = _operator("math.ceil({})")
    __floor__ = _operator("math.floor({})")
    __int__ = __float__ = __index__ = __hash__ = __repr__ = __format__ = _needs_values
