"""A script's own `verify`, and what the run file says of its verdicts."""

import functools
import threading
import unittest

import numpy as np
from scripts import FAVOURING_WRONG, WRONG_GROUP, Case, X, statuses, twice

import portune
from portune import PortuneError, program
from portune.fingerprint import fingerprint

SUMMED = {"answer": [2 * X.sum(), None, None], "cache": "run"}


def within(slack):
    return lambda answer, outputs: abs(outputs[0].sum() - answer[0]) <= slack


def stored_statuses():
    return statuses(portune.load_run("run.h5").to_dict("records"))


def stored_winner():
    best = program.run("best", "run.h5", "--json", tolerate=program.NO_VALID_RESULT)
    winners = [each["winner"] for each in best.json()["standings"] if each["winner"]]
    return winners[0]["configuration"]["group"] if winners else None


class Verify(Case):
    def test_what_it_rejects_is_stored_as_wrong(self):
        seen = []

        def verify(answer, outputs, atol=None):
            seen.append((outputs[1:], atol))
            return outputs[0].sum() == answer[0]

        with self.assertWarnsRegex(UserWarning, "verify returned False"):
            results, env = twice([WRONG_GROUP, 16], verify=verify, **SUMMED, **FAVOURING_WRONG)
        self.assertEqual(seen, [([None, None], 1e-6)] * 2)
        self.assertEqual(statuses(results), {8: "wrong_result", 16: "ok"})
        self.assertEqual(stored_statuses(), statuses(results))
        self.assertEqual((env["best_config"]["group"], stored_winner()), (16, 16))
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_results_are_reused_only_under_the_same_function(self):
        with self.assertRaisesRegex(PortuneError, "verify returned False"):
            twice([WRONG_GROUP], verify=within(0), **SUMMED)
        self.assertIsNone(stored_winner())
        first, again = (twice([WRONG_GROUP], verify=within(50), **SUMMED)[0] for _ in range(2))
        self.assertEqual(statuses(first), {8: "ok"})
        self.assertEqual(again[0]["timestamp"], first[0]["timestamp"])

    def test_an_interruption_leaves_only_what_it_has_passed(self):
        passed = []

        # The search's order is random, so it is the second that interrupts, whichever that is.
        def verify(_, outputs):
            if passed:
                raise KeyboardInterrupt
            passed.append(WRONG_GROUP if outputs[0][5] == 0 else 16)
            return True

        with self.assertRaises(KeyboardInterrupt):
            twice([16, WRONG_GROUP], verify=verify, **SUMMED)
        self.assertEqual(stored_statuses(), {passed[0]: "ok"})


class Fingerprints(unittest.TestCase):
    def test_all_that_a_function_reads_counts(self):
        def printed(script):
            names = {"__name__": "__main__", "np": np, "functools": functools}
            exec(script, names)
            return fingerprint(names["verify"])

        for script in [
            "def verify(x): return np.abs(x) < {}",
            "def verify(x, limit={}): return x < limit",
            "limit = np.array([{}])\ndef verify(xs): return all(x < limit for x in xs)",
            "def helper(x): return x < {} or helper(x / 2)\nverify = lambda x: helper(x)",
            "verify = functools.partial(lambda limit, x: x < limit, {})",
            "class Check:\n  def __call__(self, x): return x < {}\nverify = Check()",
            "class Near:\n  def __eq__(self, x): return x < {}\nverify = lambda x: Near() == x",
            "@functools.cache\ndef limit(): return {}\nverify = lambda x: x < limit()",
        ]:
            with self.subTest(script):
                self.assertEqual(printed(script.format(1)), printed(script.format(1)))
                self.assertNotEqual(printed(script.format(1)), printed(script.format(2)))

    def test_what_cannot_be_described_never_matches(self):
        verify = within(threading.Lock())
        self.assertNotEqual(fingerprint(verify), fingerprint(verify))


if __name__ == "__main__":
    unittest.main()
