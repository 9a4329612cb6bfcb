"""Evaluates expressions as portune does: they cannot import, open or run anything."""

import ast
import builtins
import functools
import math
from collections.abc import Callable, Mapping
from types import CodeType, SimpleNamespace
from typing import Any

from portune.terms import Term

_BUILTINS = "abs all any bool float int len list max min pow range round str sum tuple"
_MATH = "ceil cos exp floor gcd log log10 log2 prod sin sqrt"


def _taking_terms(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: object) -> object:
        if any(isinstance(argument, Term) for argument in arguments):
            return Term.combine(f"{name}({', '.join(['{}'] * len(arguments))})", *arguments)
        return function(*arguments)

    return call


_MATH_MEMBERS = {name: _taking_terms(f"math.{name}", getattr(math, name)) for name in _MATH.split()}
_SCOPE = {
    "__builtins__": {},
    "math": SimpleNamespace(pi=math.pi, **_MATH_MEMBERS),
    **{name: _taking_terms(name, getattr(builtins, name)) for name in _BUILTINS.split()},
}


@functools.lru_cache(maxsize=256)
def _compiled(text: str) -> tuple[CodeType, tuple[str, ...]]:
    """With the names that it reads."""
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except SyntaxError as error:
        raise ValueError(f"{text!r} is not an expression: {error.msg}") from None
    nodes = list(ast.walk(tree))
    for node in nodes:
        if isinstance(node, ast.Attribute) and (
            ast.unparse(node.value) != "math" or node.attr not in vars(_SCOPE["math"])
        ):
            raise ValueError(f"{text!r} cannot use .{node.attr}; write it as a function")
    names = dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name))
    return compile(tree, "<expression>", "eval"), tuple(names)


def checked(text: str) -> str:
    """The text, if it is one expression."""
    _compiled(text)
    return text.strip()


def evaluate(text: str, values: Mapping[str, Any]) -> object:
    code, names = _compiled(text)
    return eval(code, _SCOPE | {name: values[name] for name in names if name in values})


def holds(condition: str, values: Mapping[str, Any]) -> bool:
    """A condition that is undefined is false."""
    try:
        return bool(evaluate(condition, values))
    except (ArithmeticError, IndexError, ValueError):
        return False
