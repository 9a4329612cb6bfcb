"""What is refused before anything runs."""

import contextlib
import io
import os
import unittest
from unittest import mock

import numpy as np
from scripts import Case, N, X, twice

import portune
from portune import PortuneError, UnsupportedError


class Refusals(Case):
    def test_an_unsupported_argument_is_named(self):
        for options, words in [
            ({"texmem_args": {"t": X}}, "texmem_args"),
            ({"compiler": "icc"}, "compiler"),
            ({"log": 10}, "log"),
            ({"simulation_mode": True}, "simulation_mode"),
            ({"parallel": 2}, "parallel"),
            ({"observers": [object()]}, "observers"),
            ({"objectives": {"time": False, "energy": False}}, "objectives"),
            ({"lang": "HIP"}, "lang='HIP'"),
            ({"strategy": "pso"}, "strategy='pso'"),
            ({"strategy_options": {"popsize": 3}}, "strategy_options['popsize']"),
            ({"smem_args": {"size": 4}}, "smem_args"),
            ({"cmem_args": {"c": X}}, "cmem_args"),
            ({"kernel_source": ["a.cl", "b.cl"]}, "kernel_source"),
            ({"kernel_source": "float twice(float* y) { return 0; }"}, "kernel_source"),
            ({"arguments": [X, X, N]}, "arguments[2] of type int"),
            ({"tune_params": {"nvml_gr_clock": [900]}}, "tune_params['nvml_gr_clock']"),
            ({"tune_params": {"group": [1, "a"]}}, "tune_params['group']"),
            ({"restrictions": [3]}, "restrictions[0]"),
            ({"verify": print, "launcher": "env"}, "verify with a launcher"),
            ({"verify": print, "answer": [portune.Sum(), None, None]}, "verify"),
        ]:
            with self.subTest(words), self.assertRaises(UnsupportedError) as caught:
                twice(**options)
            self.assertTrue(str(caught.exception).startswith(words), caught.exception)
        with self.assertRaisesRegex(TypeError, "anwser"):
            twice(anwser=[])

    def test_a_mistake_is_explained_and_leaves_nothing(self):
        integers = [np.zeros(N, np.int32), X, np.int32(N)]
        for options, kind, words in [
            ({"answer": [X]}, TypeError, "each of 3 arguments"),
            ({"answer": [X.sum(), None, None]}, ValueError, r"answer\[0\] has 1 .* portune.Sum"),
            ({"arguments": integers, "answer": [X / 2, None, None]}, TypeError, "cannot hold"),
            ({"answer": [None, 2 * X, None]}, ValueError, "x, which the kernel cannot change"),
            ({"kernel_source": "absent.cl"}, FileNotFoundError, "absent.cl"),
            ({"restrictions": "gruop > 1"}, PortuneError, "did you mean 'group'"),
            ({"metrics": {"m": "time"}, "objective": "m"}, ValueError, "higher_is_better"),
            ({"device": 40}, ValueError, "device=40"),
            ({"launcher": "no-such-launcher -n 2"}, PortuneError, "no-such-launcher"),
        ]:
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                twice(**options)
        self.assertEqual([*self.home.iterdir(), *self.tmp.iterdir()], [])

    def test_a_complaint_is_in_the_exception_and_is_not_printed_too(self):
        with (
            contextlib.redirect_stderr(io.StringIO()) as printed,
            self.assertRaisesRegex(PortuneError, r"(?s)Vector of double.*\.astype"),
        ):
            twice(arguments=[np.zeros_like(X), X.astype(np.float64), np.int32(N)], quiet=False)
        self.assertNotIn("Vector of double", printed.getvalue())

    def test_a_missing_program_is_explained(self):
        for variable, words in [("", "on PATH or set PORTUNE_PROGRAM"), ("nix", "is 'nix'")]:
            self.enterContext(mock.patch.dict(os.environ, PORTUNE_PROGRAM=variable, PATH="."))
            with self.assertRaisesRegex(PortuneError, words):
                twice()


if __name__ == "__main__":
    unittest.main()
