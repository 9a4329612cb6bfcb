"""tune_kernel and run_kernel, with the program and a device."""

import json
import unittest
from pathlib import Path

import numpy as np
from scripts import FAVOURING_WRONG, TWICE, WRONG_GROUP, Case, N, X, statuses, twice

import portune
from portune import PortuneError, program


class Tuning(Case):
    def test_results_have_kernel_tuners_shape_and_a_wrong_one_never_wins(self):
        with self.assertWarnsRegex(UserWarning, r"1 of 3 .* y\[5\] is 0, expected 10(?!.*Sum)"):
            results, env = twice(np.array([32, WRONG_GROUP, 16, 1 << 20]), **FAVOURING_WRONG)
        self.assertEqual(
            [*statuses(results).items()], [(32, "ok"), (8, "wrong_result"), (16, "ok")]
        )
        _, wrong, best = results
        self.assertIsInstance(wrong["__error__"], portune.util.RuntimeFailedConfig)
        self.assertFalse({"time", "cost"} & wrong.keys())
        self.assertIs(env["best_config"], best)
        self.assertIs(portune.util.get_best_config(results, "cost"), best)
        self.assertAlmostEqual(best["time"], np.median(best["times"]))
        self.assertEqual((best["cost"], best["device"]), (16, env["device_name"]))
        self.assertEqual(json.loads(json.dumps([results, env])), [results, env])
        self.assertEqual([*self.home.iterdir(), *self.tmp.iterdir()], [])

    def test_without_an_answer_the_first_configuration_judges(self):
        with self.assertWarnsRegex(UserWarning, "portune.Sum"):
            results, _ = twice([16, WRONG_GROUP], answer=None)
        self.assertEqual(statuses(results), {16: "ok", 8: "wrong_result"})

    def test_a_check_can_narrow_what_counts(self):
        check = portune.ElementWise(2 * X, begin=lambda p: 6 if p["group"] == WRONG_GROUP else 0)
        results, _ = twice([16, WRONG_GROUP], answer=[check, None, None])
        self.assertEqual(statuses(results), {16: "ok", 8: "ok"})

    def test_atol_decides_and_nothing_valid_is_an_error(self):
        answer = [2 * X + 0.25, X, N]
        self.assertEqual(statuses(twice([16], answer=answer, atol=0.3)[0]), {16: "ok"})
        with self.assertRaisesRegex(PortuneError, r"(?s)no configuration is valid.*expected 0.25"):
            twice([16], answer=answer, atol=0.2)

    def test_a_cache_resumes_within_the_present_space(self):
        Path("cache.json").write_text("Kernel Tuner's")
        twice([16, 32, 64], cache="cache.json")
        results, env = twice([16, 32], cache="cache.json", restrictions="group > 16", folder="kept")
        self.assertEqual(statuses(results), {32: "ok"})
        self.assertEqual(sorted(portune.load_run(env["run_file"])["group"]), [16, 32, 64])
        self.assertEqual(program.run("space", env["problem_file"]).json()["valid"], 1)
        self.assertEqual(Path("cache.json").read_text(), "Kernel Tuner's")

    def test_an_objective_can_read_the_end_to_end_time(self):
        metrics = {"GB/s": lambda p: 8e-6 * N / p["end_to_end_ms"]}
        (result,), _ = twice([16], metrics=metrics, objective="GB/s")
        self.assertGreater(result["GB/s"], 0)

    def test_an_objective_is_stored_only_for_its_own_size(self):
        def stored(n, **goal):
            arguments = [np.zeros_like(X[:n]), X[:n], np.int32(n)]
            twice([16], problem_size=n, arguments=arguments, answer=None, cache="run", **goal)
            return portune.load_run("run.h5")["cost"].fillna(-1).tolist()

        self.assertEqual(stored(100, metrics={"cost": "100 + 0 * time"}, objective="cost"), [100])
        self.assertEqual(stored(200), [-1])
        self.assertEqual(stored(100), [100])

    def test_a_misspelt_block_size_name_is_pointed_out(self):
        with self.assertWarnsRegex(UserWarning, "block_size_names has gruop"):
            twice([16], block_size_names=["gruop"])

    def test_an_array_of_another_type_gets_advice_for_a_script(self):
        with self.assertRaisesRegex(PortuneError, r"'x' is a Vector of double.*astype"):
            twice(arguments=[np.zeros_like(X), X.astype(np.float64), np.int32(N)])

    def test_random_sample_takes_its_fraction(self):
        options = {"strategy": "random_sample", "strategy_options": {"fraction": 0.02}, "seed": 3}
        self.assertEqual(len(twice(range(16, 116), **options)[0]), 2)


class Running(Case):
    def test_arguments_of_every_kind_come_back(self):
        Path("headers").mkdir()
        Path("headers/step.h").write_text("#define STEP 100\n")
        Path("stir.cl").write_bytes(b"""\xef\xbb\xbf#include "step.h"\r
            typedef struct { int a; float b; } pair;\r
            kernel void stir(global int* grid, global float2* z, global pair* p, ulong big,\r
                            float odd, constant uchar* flags) {\r
              grid[1] += STEP + EXTRA;\r
              grid[2] = get_num_groups(0) * 10 + get_num_groups(1);\r
              z[0] = z[0].yx;\r
              p[0].b += p[0].a + isnan(odd) + (big == ULONG_MAX) + flags[1];\r
            }""")
        grid = np.asfortranarray(np.arange(6, dtype=">i4").reshape(2, 3))
        pair = np.array([(3, 0.5)], [("a", np.int32), ("b", np.float32)])
        flags = np.array([False, False, True])[::2]
        arguments = [grid, np.complex64([1 + 2j]), pair, np.uint64(2**64 - 1), np.float32("nan")]
        outputs = portune.run_kernel(
            "stir",
            "stir.cl",
            lambda p: (p["n"], "n - 6"),
            [*arguments, flags],
            {"block_size_x": 1, "n": 7},
            grid_div_x=lambda p: p["n"] / 0.5,
            compiler_options=["-I", "headers"],
            defines={"EXTRA": lambda p: p["n"] * 1000},
        )
        self.assertEqual(outputs[0].tolist(), [[0, 11, 2], [7103, 4, 5]])
        self.assertEqual(outputs[1].tolist(), [2 + 1j])
        self.assertEqual(outputs[2].tolist(), [(3, 6.5)])
        self.assertIsInstance(outputs[3], np.uint64)
        self.assertEqual(grid[1, 0], 3)

    def test_a_kernel_runs_once_and_a_result_can_be_its_parameters(self):
        source = TWICE.replace("y[i] = ", "y[i] += ")
        result = {"block_size_x": 16, "time": 0.5, "times": [0.5], "GFLOP/s": 2.0}
        y, *_ = portune.run_kernel("twice", source, N, [X, X, np.int32(N)], result)
        np.testing.assert_array_equal(y, 3 * X)


if __name__ == "__main__":
    unittest.main()
