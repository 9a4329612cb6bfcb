"""The suite's image filters as calls of OpenCV, which has no Game of Life and no 3-D filters."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import cv2
import numpy as np
from cases import Array, Case

Filter = Callable[[Array, Array], object]
# No filter reaches further.
REACH = 3


@cache
def scratch(shape: tuple[int, ...], _thread: int) -> tuple[Array, Array]:
    return np.empty(shape, np.float32), np.empty(shape, np.float32)


def sobel(image: Array, output: Array) -> None:
    dx, dy = scratch(image.shape, threading.get_ident())
    cv2.Sobel(image, -1, 1, 0, dx, borderType=cv2.BORDER_REPLICATE)
    cv2.Sobel(image, -1, 0, 1, dy, borderType=cv2.BORDER_REPLICATE)
    cv2.magnitude(dx, dy, output)


def filter_for(case: Case) -> Filter | None:
    weights = list(case.weights.values())
    edges = {"borderType": cv2.BORDER_REPLICATE}
    filters: dict[str, Filter] = {
        "blur": lambda image, output: cv2.filter2D(image, -1, *weights, output, **edges),
        "separable": lambda image, output: cv2.sepFilter2D(image, -1, *weights, output, **edges),
        "sobel": sobel,
        "harris": lambda image, output: cv2.cornerHarris(image, 3, 3, 0.04, output, **edges),
    }
    return filters.get("blur" if case.name == "convolution" else case.name)


class OpenCV:
    """Not all of its filters use threads or tiles, so each is also tried in strips of rows."""

    def __init__(self, cores: int) -> None:
        self.version: str = cv2.__version__
        self._cores = cores
        self._pool = ThreadPoolExecutor(cores)

    def variants(self, case: Case, output: Array) -> dict[str, Callable[[], object]]:
        function = filter_for(case)
        if function is None:
            return {}
        variants: dict[str, Callable[[], object]] = {
            "whole": partial(self._whole, function, case.image, output)
        }
        for rows in (64, 256, -(-len(output) // self._cores)):
            strips = partial(self._in_strips, function, case.image, output, rows)
            variants[f"strips of {rows}"] = strips
        return variants

    def _whole(self, function: Filter, image: Array, output: Array) -> None:
        cv2.setNumThreads(self._cores)
        function(image, output)

    def _in_strips(self, function: Filter, image: Array, output: Array, rows: int) -> None:
        def strip(top: int) -> None:
            function(image[top : top + rows], output[top : top + rows])

        def seam(row: int) -> None:
            around = image[row - 2 * REACH : row + 2 * REACH]
            mended = np.empty_like(around)
            function(around, mended)
            output[row - REACH : row + REACH] = mended[REACH : 3 * REACH]

        cv2.setNumThreads(1)
        list(self._pool.map(strip, range(0, len(image), rows)))
        list(self._pool.map(seam, range(rows, len(image), rows)))
