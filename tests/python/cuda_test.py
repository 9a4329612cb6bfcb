"""CUDA, with the driver in tests/devices/mock_cuda.hpp."""

import unittest

import numpy as np
from scripts import Case

import portune
from portune import program

SOURCE = """
__constant__ int offset;
template <class T> __global__ void run(T* out, int choice) { out[0] = offset; }
"""


class Cuda(Case):
    def test_a_template_gets_its_constant_and_shared_memory(self):
        if all(
            each["model"] != "Mock" for each in program.run("devices", "--json").json()["devices"]
        ):
            self.skipTest("needs the CUDA toolkit")
        results, _ = portune.tune_kernel(
            "run<int>",
            SOURCE,
            64,
            [np.zeros(64, np.int32), np.int32(0)],
            {"BLOCK_SIZE_X": [32], "kib": [1, 1000]},
            answer=[np.arange(64) + 7, None],
            cmem_args={"offset": np.int32(7)},
            smem_args={"size": lambda p: 1024 * p["kib"]},
        )
        self.assertEqual([result["status"] for result in results], ["ok", "invalid"])
        self.assertIn("1024000 bytes", results[1]["reason"])


if __name__ == "__main__":
    unittest.main()
