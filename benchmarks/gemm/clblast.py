"""CLBlast's SGEMM on the first CPU device, with parameters of the caller's choice."""

import ctypes
import statistics
import time
from ctypes import byref, c_char_p, c_float, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

import numpy as np

Shape = tuple[int, int, int]
Parameters = dict[str, int]

CPU = c_uint64(2)
COPY_HOST_MEMORY = c_uint64(32)
ROW_MAJOR = 101
NOT_TRANSPOSED = 111
SINGLE = 32


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"OpenCL or CLBlast failed with status {status}")


class Clblast:
    def __init__(self) -> None:
        self.opencl = ctypes.CDLL("libOpenCL.so.1")
        self.library = ctypes.CDLL("libclblast.so.1")
        platforms, count, self.device = (c_void_p * 16)(), c_uint(), c_void_p()
        check(self.opencl.clGetPlatformIDs(len(platforms), platforms, byref(count)))
        for platform in platforms[: count.value]:
            if not self.device:
                self.opencl.clGetDeviceIDs(c_void_p(platform), CPU, 1, byref(self.device), None)
        self.context = self.create("Context", None, 1, byref(self.device), None, None)
        self.queue = self.create("CommandQueue", self.context, self.device, c_uint64(0))

    def create(self, kind: str, *arguments: object) -> c_void_p:
        function, status = getattr(self.opencl, f"clCreate{kind}"), ctypes.c_int()
        function.restype = c_void_p
        created = c_void_p(function(*arguments, byref(status)))
        check(status.value)
        return created

    def upload(self, array: np.ndarray[Any, Any]) -> c_void_p:
        size, data = c_size_t(array.nbytes), c_void_p(array.ctypes.data)
        return self.create("Buffer", self.context, COPY_HOST_MEMORY, size, data)

    def override(self, kernel: str, parameters: Parameters) -> None:
        count = len(parameters)
        names = (c_char_p * count)(*(name.encode() for name in parameters))
        values = (c_size_t * count)(*parameters.values())
        check(
            self.library.CLBlastOverrideParameters(
                self.device, kernel.encode(), SINGLE, c_size_t(count), names, values
            )
        )

    def use(self, parameters: Parameters) -> None:
        """Those of Xgemm or of XgemmDirect, for all sizes. Without any, CLBlast's own stay."""
        if parameters:
            direct = "WGD" in parameters
            self.override("XgemmDirect" if direct else "Xgemm", parameters)
            self.override("GemmRoutine", {"XGEMM_MIN_INDIRECT_SIZE": 1 << 16 if direct else 0})

    def time_ms(self, shape: Shape, seconds: float) -> float:
        """The median wall time of a call, after one to warm up. A wrong product is an error."""
        m, n, k = shape
        random = np.random.default_rng(0)
        a, b = (random.random(sides, np.float32) - 0.5 for sides in [(m, k), (k, n)])
        c = np.zeros((m, n), np.float32)
        form = [ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, *map(c_size_t, shape)]
        start, queue, spare = c_size_t(0), byref(self.queue), c_size_t()
        strides = map(c_size_t, [0, k, 0, n, 0, n])
        check(self.library.CLBlastSGemmTempBufferSize(*form, *strides, queue, byref(spare)))
        # Its scratch space is allocated once, as ours is.
        buffers = [self.upload(each) for each in (a, b, c, np.zeros(spare.value + 1, np.uint8))]
        arguments = [
            *form,
            *(c_float(1), buffers[0], start, c_size_t(k), buffers[1], start, c_size_t(n)),
            *(c_float(0), buffers[2], start, c_size_t(n), queue, None, buffers[3]),
        ]

        def multiply() -> float:
            began = time.perf_counter()
            check(self.library.CLBlastSgemmWithTempBuffer(*arguments))
            check(self.opencl.clFinish(self.queue))
            return time.perf_counter() - began

        multiply()
        times = [multiply()]
        while sum(times) < seconds:
            times.append(multiply())
        whole = (start, c_size_t(c.nbytes), c_void_p(c.ctypes.data))
        check(self.opencl.clEnqueueReadBuffer(self.queue, buffers[2], 1, *whole, 0, None, None))
        for buffer in buffers:
            check(self.opencl.clReleaseMemObject(buffer))
        probe = random.random(n)
        if not np.allclose(c @ probe, a @ (b @ probe), rtol=0, atol=1e-4 * (n * k) ** 0.5):
            raise RuntimeError("the product is wrong")
        return 1000 * statistics.median(times)
