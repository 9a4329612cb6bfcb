"""Tunes OpenCL and CUDA kernels from NumPy scripts, through the program `portune`.

A script for Kernel Tuner moves here with `import portune as kernel_tuner`.
"""

from portune import util
from portune.checks import ElementWise, Sorted, Sum, Unchecked
from portune.errors import PortuneError, UnsupportedError
from portune.frame import load_run
from portune.interface import run_kernel, tune_kernel

__version__ = "0.1.0"
__all__ = [
    "ElementWise",
    "PortuneError",
    "Sorted",
    "Sum",
    "Unchecked",
    "UnsupportedError",
    "load_run",
    "run_kernel",
    "tune_kernel",
    "util",
]

_INSTEAD = {
    "tune_kernel_T1": "`portune tune FILE.json` tunes a T1 file",
    "tune_cache": "`portune replay CACHE` runs a strategy on recorded results",
    "store_results": "tune_kernel(cache=...) stores them",
    "create_device_targets": "`portune export RUN.h5 --format header` writes the winners for C",
}


def __getattr__(name: str) -> object:
    advice = f"; {_INSTEAD[name]}" if name in _INSTEAD else ""
    raise AttributeError(f"module 'portune' has no attribute {name!r}{advice}")
