"""The data on which portune and its peers run the stencils of suites/stencils."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.generic]
NAMES = ["blur", "convolution", "separable", "sobel", "harris", "life", "heat"]
HEAT_RATE = 0.125


@dataclass
class Case:
    name: str
    image: Array
    # By their names in the stencil, and in the order of its signature.
    weights: dict[str, Array] = field(default_factory=dict)
    scalars: dict[str, float] = field(default_factory=dict)
    image_name: str = "in"
    output_name: str = "out"
    # The largest difference between two right outputs.
    tolerance: float = 1e-5


def make_case(name: str, side: int) -> Case:
    """A square of that side, or a cube of about as many pixels."""
    random = np.random.default_rng(1)
    shape = (round(side ** (2 / 3)),) * 3 if name == "heat" else (side, side)

    def weights(*lengths: int) -> Array:
        values = random.random(lengths, np.float32) + 0.5
        return values / values.sum()

    if name == "life":
        cells = random.integers(0, 2, shape, np.uint8)
        return Case(name, cells, image_name="cells", output_name="next", tolerance=0)
    if name == "convolution":
        pixels = random.integers(0, 256, shape, np.uint8)
        return Case(name, pixels, {"weight": weights(5, 5)}, tolerance=1)
    case = Case(name, random.random(shape, np.float32))
    if name == "blur":
        case.weights = {"weight": weights(7, 7)}
    elif name == "separable":
        case.weights = {"across": weights(5), "down": weights(5)}
    elif name == "heat":
        case.scalars = {"rate": HEAT_RATE}
    elif name == "harris":
        case.tolerance = 1e-6
    return case
