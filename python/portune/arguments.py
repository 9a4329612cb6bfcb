"""NumPy arguments and their answers, as T1 entries and the files that they name."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from portune.checks import Check, ElementWise, Sum, Unchecked
from portune.errors import UnsupportedError
from portune.exploration import Parameters
from portune.geometry import size_text

DEFAULT_ATOL = 1e-6
# That of numpy.allclose, with which Kernel Tuner compares.
_RTOL = 1e-5
_T1_TYPES = {
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "complex64": "float2",
    "complex128": "double2",
}
_READ_ONLY = re.compile(r"\b(const|constant|__constant)\b[^*]*\*[^*]*$")


@dataclass(frozen=True)
class Argument:
    name: str
    value: NDArray[Any]
    memory: Literal["Scalar", "Vector", "Symbol"]
    is_writable: bool = False

    @property
    def order(self) -> Literal["C", "F"]:
        """A kernel sees an array as it lies in memory."""
        return "F" if np.isfortran(self.value) else "C"

    def laid_out(self, values: NDArray[Any]) -> NDArray[Any]:
        dtype = self.value.dtype.newbyteorder("=")
        return np.asarray(values, dtype).reshape(self.value.shape).ravel(self.order)

    def after_run(self, data: bytes) -> object:
        """A copy, with the bytes that the kernel has left in it if it is writable."""
        if not self.is_writable:
            return self.value[()] if self.memory == "Scalar" else self.value.copy("K")
        flat = np.frombuffer(data, self.value.dtype.newbyteorder("=")).copy()
        return flat.reshape(self.value.shape, order=self.order)


def read_arguments(
    values: Sequence[Any], declarations: Sequence[str], taken: Iterable[str]
) -> list[Argument]:
    """The declarations, where they are known, give names and tell what the kernel cannot write."""
    names = [re.split(r"\W+", declaration)[-1] for declaration in declarations]
    if len(set(names) - {"", *taken}) != len(values) or len(names) != len(values):
        names = [f"argument_{position}" for position in range(len(values))]
        declarations = [""] * len(values)
    arguments = []
    for position, (name, value) in enumerate(zip(names, values, strict=True)):
        _require_numpy(f"arguments[{position}]", value)
        if isinstance(value, np.ndarray):
            is_writable = not _READ_ONLY.search(declarations[position])
            arguments.append(Argument(name, value, "Vector", is_writable))
        else:
            arguments.append(Argument(name, np.asarray(value), "Scalar"))
    return arguments


def read_symbols(cmem_args: Mapping[str, Any]) -> list[Argument]:
    for name, value in cmem_args.items():
        _require_numpy(f"cmem_args[{name!r}]", value)
    return [Argument(name, np.asarray(value), "Symbol") for name, value in cmem_args.items()]


def unchecked(arguments: Sequence[Argument]) -> dict[str, Check]:
    return {argument.name: Unchecked() for argument in arguments if argument.is_writable}


def checks_for(arguments: Sequence[Argument], answer: Sequence[Any] | None) -> dict[str, Check]:
    """One for each argument that the kernel may write."""
    checks = unchecked(arguments)
    if answer is not None and (
        not isinstance(answer, list | tuple) or len(answer) != len(arguments)
    ):
        raise TypeError(
            f"answer must be a list with an entry for each of {len(arguments)} arguments"
        )
    if answer is None or all(entry is None for entry in answer):
        return dict.fromkeys(checks, ElementWise())
    for position, (argument, entry) in enumerate(zip(arguments, answer, strict=True)):
        if entry is None or (isinstance(entry, Unchecked) and not argument.is_writable):
            continue
        if argument.is_writable:
            checks[argument.name] = entry if isinstance(entry, Check) else ElementWise(entry)
        elif isinstance(entry, Check) or not _is_same(entry, argument.value):
            raise ValueError(
                f"answer[{position}] differs from {argument.name}, which the kernel cannot change"
            )
    return checks


class ArgumentWriter:
    """Writes the data into `folder`, and gathers the entries that describe it."""

    def __init__(self, folder: Path, parameters: Parameters, atol: float) -> None:
        self._folder = folder
        self._parameters = parameters
        self._atol = atol
        self.arguments: list[dict[str, Any]] = []
        self.references: list[dict[str, Any]] = []

    def add(self, argument: Argument, check: Check | None) -> None:
        position = len(self.arguments)
        entry = {"Name": argument.name, "MemoryType": argument.memory, **_type_keys(argument)}
        if argument.memory != "Scalar":
            entry["Size"] = argument.value.size
        if argument.memory == "Vector":
            entry["AccessType"] = "ReadWrite" if check else "ReadOnly"
        entry |= self._fill(f"argument{position}", argument.laid_out(argument.value))
        if check:
            label = f"answer[{position}]"
            entry |= self._check_keys(label, argument, check)
            if check.expected is not None:
                fill = self._reference(label, f"answer{position}", argument, check)
                self.references.append({"TargetName": argument.name, **fill})
        self.arguments.append(entry)

    def _fill(self, stem: str, flat: NDArray[Any]) -> dict[str, Any]:
        if not flat.view(np.uint8).any():
            return {"FillType": "Constant", "FillValue": 0}
        if flat.size == 1 and flat.dtype.kind in "iuf" and abs(flat.item()) < 2**63 and flat.item():
            return {"FillType": "Constant", "FillValue": flat.item()}
        flat.tofile(self._folder / f"{stem}.bin")
        return {"FillType": "BinaryRaw", "DataSource": f"{stem}.bin"}

    def _check_keys(self, label: str, argument: Argument, check: Check) -> dict[str, Any]:
        keys: dict[str, Any] = {"Comparison": check.comparison}
        if check.begin is not None or check.end is not None:
            end = argument.value.size if check.end is None else check.end
            keys["CheckedRange"] = {
                "Begin": size_text(label, check.begin or 0, self._parameters),
                "End": size_text(label, end, self._parameters),
            }
        # Kernel Tuner has a tolerance only for arrays of answers. Elsewhere portune's own is apter.
        is_as_in_kernel_tuner = check.expected is not None and not isinstance(check, Sum)
        is_chosen = (check.atol, check.rtol, self._atol) != (None, None, DEFAULT_ATOL)
        if is_as_in_kernel_tuner or is_chosen:
            usual_rtol = _RTOL if argument.value.dtype.kind in "fc" else 0
            keys["Tolerance"] = {
                "Absolute": float(self._atol if check.atol is None else check.atol),
                "Relative": float(usual_rtol if check.rtol is None else check.rtol),
            }
        return keys

    def _reference(self, label: str, stem: str, argument: Argument, check: Check) -> dict[str, Any]:
        expected = np.asarray(check.expected)
        dtype = argument.value.dtype
        if isinstance(check, Sum) and expected.size != argument.value.size:
            total = expected.sum(dtype=np.float64 if expected.dtype.kind == "f" else None).item()
            if not isinstance(total, int | float) or not math.isfinite(total):
                raise ValueError(f"{label}: the sum must be a finite, real number")
            return {"Total": total}
        if expected.size != argument.value.size:
            raise ValueError(
                f"{label} has {expected.size} elements, and its argument {argument.value.size}. "
                "For a total, write portune.Sum(total)"
            )
        fits = np.can_cast(expected.dtype, dtype, "same_kind") and dtype.kind in "fc"
        if not fits and not np.array_equal(expected.astype(dtype), expected):
            raise TypeError(f"{label} has values that its argument's type, {dtype}, cannot hold")
        return self._fill(stem, argument.laid_out(expected))


def _is_same(entry: object, value: NDArray[Any]) -> bool:
    return bool(np.asarray(entry, value.dtype).tobytes() == value.tobytes())


def _require_numpy(label: str, value: object) -> None:
    if not isinstance(value, np.ndarray | np.generic):
        raise UnsupportedError(
            f"{label} of type {type(value).__name__}",
            "give a NumPy array, or a scalar with a size such as numpy.int32(n)",
        )
    if value.dtype.hasobject or value.size == 0:
        raise ValueError(f"{label} is empty or holds Python objects")


def _type_keys(argument: Argument) -> dict[str, Any]:
    dtype = argument.value.dtype
    if dtype.kind in "biu" or dtype.name in _T1_TYPES:
        return {"Type": _T1_TYPES.get(dtype.name, dtype.name)}
    return {"Type": "custom", "TypeSize": dtype.itemsize}
