"""Writes, beside itself, the inputs and the reference that matvec.json names."""

from pathlib import Path

import h5py
import numpy as np

here = Path(__file__).parent
random = np.random.default_rng(1)
matrix = random.random((500, 256), dtype=np.float32)
x = random.random(256, dtype=np.float32)
gain = np.float32(0.5)

with h5py.File(here / "model.h5", "w") as model:
    model.create_dataset("layer/matrix", data=matrix, compression="gzip")
    model["layer/gain"] = gain
np.save(here / "x.npy", x)
np.save(here / "y.npy", gain * (matrix @ x))
