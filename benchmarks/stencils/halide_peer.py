"""Calls what halide_pipelines.py compiled."""

import ctypes
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cases import Array, Case


class HalideBuffer(ctypes.Structure):
    """HalideRuntime.h's halide_buffer_t."""

    _fields_ = (
        ("device", ctypes.c_uint64),
        ("device_interface", ctypes.c_void_p),
        ("host", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("type_code", ctypes.c_uint8),
        ("type_bits", ctypes.c_uint8),
        ("type_lanes", ctypes.c_uint16),
        ("dimensions", ctypes.c_int32),
        ("dim", ctypes.POINTER(ctypes.c_int32)),
        ("padding", ctypes.c_void_p),
    )


def buffer_over(array: Array) -> HalideBuffer:
    shape = []
    for length, stride in zip(array.shape[::-1], array.strides[::-1], strict=True):
        shape += [0, length, stride // array.itemsize, 0]
    buffer = HalideBuffer(
        host=array.ctypes.data,
        type_code={"u": 1, "f": 2}[array.dtype.kind],
        type_bits=8 * array.itemsize,
        type_lanes=1,
        dimensions=array.ndim,
        dim=(ctypes.c_int32 * len(shape))(*shape),
    )
    # The address alone would not keep the memory alive.
    buffer.array = array
    return buffer


class Halide:
    def __init__(self, folder: Path, cores: int) -> None:
        index = json.loads((folder / "pipelines.json").read_text())
        self.side: int = index["side"]
        self._schedules: list[str] = index["schedules"]
        self._library = ctypes.CDLL(str(folder.resolve() / "pipelines.so"))
        self._library.halide_set_num_threads(cores)

    def variants(self, case: Case, output: Array) -> dict[str, Callable[[], object]]:
        arrays = [case.image, *case.weights.values(), output]
        buffers = [ctypes.pointer(buffer_over(array)) for array in arrays]
        return {
            schedule: partial(self._library[f"{case.name}_{schedule}"], *buffers)
            for schedule in self._schedules
        }
