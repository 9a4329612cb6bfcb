"""A run reuses the stored results that still hold, and says why the others do not."""

import unittest

import h5py
import scaling
from case import Case


class Edits(Case):
    def setUp(self):
        super().setUp()
        self.problem = scaling.write_problem(self.site.work)
        self.tune(problem=self.problem)

    def assert_measured_afresh(self, note, *options):
        before = self.site.rows()
        self.assertIn(note, self.tune(*options, problem=self.problem))
        self.assertEqual(self.site.rows()[: len(before)], before)
        self.assertEqual(self.site.searched(), [(0, "ok"), (0, "ok"), (1, "ok"), (1, "ok")])

    def test_an_edited_kernel_is_noticed(self):
        (self.site.work / "scale.cl").write_text(scaling.KERNEL.replace("FACTOR *", "FACTOR +"))
        self.assert_measured_afresh("changed since the last run: kernel source.")

    def test_an_edited_include_is_noticed(self):
        (self.site.work / "factor.h").write_text("#define FACTOR 3\n")
        self.assert_measured_afresh("changed since the last run: kernel source.")

    def test_a_new_option_is_noticed(self):
        scaling.write_problem(self.site.work, options=["-cl-mad-enable"])
        self.assert_measured_afresh("changed since the last run: compiler options.")

    def test_an_edited_input_is_noticed(self):
        scaling.write_input(self.site.work, 5)
        self.assert_measured_afresh("changed since the last run: input data.")

    def test_another_size_is_noticed(self):
        self.assert_measured_afresh("changed since the last run: sizes.", "--size", "n=8")

    def test_another_driver_is_noticed(self):
        with h5py.File(self.site.output, "r+") as run:
            run["classes/driver"][0] = b"0.1"
        self.assert_measured_afresh("has changed (driver 0.1, now ")

    def test_undoing_an_edit_brings_its_results_back(self):
        self.tune("--size", "n=8", problem=self.problem)
        before = self.site.rows()
        self.assertIn("an earlier run with this version", self.tune(problem=self.problem))
        self.assertEqual(self.site.rows(), before)

    def test_added_values_are_all_that_is_measured(self):
        scaling.write_problem(self.site.work, points=4)
        self.assertNotIn("changed", self.tune(problem=self.problem))
        self.assert_each_measured_once(4)


class Reuse(Case):
    def test_a_finished_run_measures_nothing_more(self):
        self.tune("--budget", "6")
        before = self.site.rows()
        self.assertIn("0 to try, resuming with 6 stored", self.tune("--budget", "6"))
        self.assertEqual(self.site.rows(), before)

    def test_a_larger_budget_adds_only_the_difference(self):
        with self.site.fault("wrong-2"):
            self.tune("--budget", "4")
        self.tune("--budget", "9")
        self.assert_each_measured_once(9, {2: "wrong_result"})

    def test_a_timeout_is_retried_only_under_a_longer_limit(self):
        self.tune("--budget", "2")
        with self.site.fault("slow-2"):
            self.tune("--budget", "3", "--timeout", "2s")
        for limit in ("2s", "1s"):
            self.tune("--budget", "3", "--timeout", limit)
        self.assert_each_measured_once(3, {2: "timeout"})

        self.tune("--budget", "3", "--timeout", "1m")
        self.assertEqual(self.site.searched(), [(0, "ok"), (1, "ok"), (2, "ok"), (2, "timeout")])

    def test_timeouts_that_were_watched_after_a_kill_do_not_count_as_deaths(self):
        with self.site.fault("hold-2"):
            job = self.site.start("--budget", "3")
            self.site.wait_until_held(job)
            job.process.kill()
            job.wait()
        with self.site.fault("slow-2"):
            for limit in ("2s", "2.1s", "2.2s"):
                self.tune("--budget", "3", "--timeout", limit)
        self.tune("--budget", "3", "--timeout", "1m")
        self.assertEqual(self.site.searched()[2:], [(2, "ok"), *[(2, "timeout")] * 3])


if __name__ == "__main__":
    unittest.main()
