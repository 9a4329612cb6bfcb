"""What the tests in this folder share."""

import contextlib
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import portune

ROOT = Path(__file__).resolve().parents[2]
N = 1000
X = np.arange(N, dtype=np.float32)

# The tests tune `group`, which the source never mentions, so that one build serves them all.
TWICE = """
__kernel void twice(__global float* y, __global const float* x, int n) {
  const int i = get_global_id(0);
  if (i < n) y[i] = get_local_size(0) == 8 && i == 5 ? 0 : 2 * x[i];
}
"""
WRONG_GROUP = 8
# It would win, were it right.
FAVOURING_WRONG = {"metrics": {"cost": "group + 0 * time"}, "objective": "cost"}


def twice(groups=(16, 32), **options):
    given = {
        "kernel_name": "twice",
        "kernel_source": TWICE,
        "problem_size": N,
        "arguments": [np.zeros_like(X), X, np.int32(N)],
        "tune_params": {"group": groups},
        "block_size_names": ["group"],
        "answer": [2 * X, None, None],
        "quiet": True,
    }
    return portune.tune_kernel(**given | options)


def statuses(results):
    return {result["group"]: result["status"] for result in results}


class Case(unittest.TestCase):
    """Each test works in an empty folder, and has another as its /tmp."""

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a b")))
        self.tmp = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(contextlib.chdir(self.home))
        self.enterContext(mock.patch.object(tempfile, "tempdir", str(self.tmp)))
