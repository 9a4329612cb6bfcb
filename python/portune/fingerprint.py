"""Tells whether a function is still the one that stored results were checked by."""

import hashlib
import pickle
import secrets
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any


def fingerprint(function: Callable[..., Any], *data: object) -> str:
    """Changes with the data, and with the function's code and all that it reads from its script."""
    script = ("__main__", getattr(getattr(function, "func", function), "__module__", None))

    class Describer(pickle.Pickler):
        def reducer_override(self, thing: object) -> Any:  # noqa: ANN401 - as pickle has it
            parts = _parts_of(thing, script)
            return NotImplemented if parts is None else (tuple, (), parts)

    digest = hashlib.blake2b(digest_size=8)
    try:
        Describer(SimpleNamespace(write=digest.update)).dump((function, data))
    except Exception:
        # It reads something that cannot be described, so nothing stored can be trusted.
        return secrets.token_hex(digest.digest_size)
    return digest.hexdigest()


def _parts_of(thing: object, script: Sequence[str | None]) -> object:
    """Of what pickle would only name, or refuse."""
    if isinstance(thing, ModuleType):
        return thing.__name__
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_consts, thing.co_names
    if isinstance(thing, type) and thing.__module__ in script:
        members = vars(thing).items()
        return thing.__bases__, {k: v for k, v in members if callable(v) or k[:2] != "__"}
    if isinstance(thing, FunctionType) and thing.__module__ in script:
        return (
            thing.__code__,
            thing.__defaults__,
            thing.__kwdefaults__,
            [cell.cell_contents for cell in thing.__closure__ or ()],
            [thing.__globals__.get(name) for name in _names_in(thing.__code__)],
        )
    # Such as a function under functools.cache.
    if getattr(thing, "__module__", None) in script and hasattr(thing, "__wrapped__"):
        return (thing.__wrapped__,)
    return None


def _names_in(code: CodeType) -> list[str]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [*code.co_names, *(name for each in inner for name in _names_in(each))]
