"""The scripts in examples/python, at small sizes."""

import unittest

import matmul
import reduction
import spmv
from scripts import Case


class Examples(Case):
    def assert_tunes(self, example, size, metric):
        results, env = example.tune(size, strategy_options={"max_fevals": 2})
        self.assertEqual([result["status"] for result in results], ["ok", "ok"])
        self.assertEqual(env["best_config"][metric], max(result[metric] for result in results))

    def test_spmv(self):
        self.assert_tunes(spmv, 1001, "GFLOP/s")

    def test_reduction(self):
        self.assert_tunes(reduction, 50_001, "GB/s")

    def test_matmul(self):
        self.assert_tunes(matmul, 64, "GFLOP/s")


if __name__ == "__main__":
    unittest.main()
