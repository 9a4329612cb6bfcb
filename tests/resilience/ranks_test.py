"""Ranks that die or get stuck, and devices that fall sick, hold nothing up and spoil nothing."""

import os
import re
import signal
import unittest

from case import SHORT_LEASE, TWO_DEVICES, Case, needs_two_cores
from jobs import mpirun, recovery_options, send

POINTS = 40
OPTIONS = ("--budget", str(POINTS), *SHORT_LEASE, *TWO_DEVICES)
# Those of the two devices, which go to ranks 0 and 1.
CORES = sorted(os.sched_getaffinity(0))[:2]


@needs_two_cores
class LostRanks(Case):
    def start_and_strike(self, rank, number, *mpi_options, options=OPTIONS):
        """Signals a rank in the middle of the search, while rank 1 holds jobs."""
        with self.site.fault(f"hold-core-{CORES[1]}"):
            job = self.site.start(*options, under=mpirun(3, *mpi_options))
            job.wait_for("the hold", lambda: self.site.pid_of_rank(1) in self.site.held_ranks())
            send(self.site.pid_of_rank(rank), number)
        return job

    def test_a_stuck_ranks_work_goes_to_others_and_its_late_answers_count_once(self):
        # The root's own device is held throughout, which keeps the job from finishing early.
        with self.site.fault(f"hold-core-{CORES[0]}"):
            job = self.start_and_strike(1, signal.SIGSTOP)
            job.wait_to_say("rank 1 does not answer; its work goes to others")
            self.wait_for_results(job, POINTS // 2)
            send(self.site.pid_of_rank(1), signal.SIGCONT)
            job.wait_to_say("rank 1 answers again")
        self.assert_ends(job)
        self.assert_each_measured_once(POINTS)
        self.assert_nothing_left()

    def test_a_rank_that_never_wakes_does_not_keep_the_job_from_ending(self):
        self.assertIn(
            "a rank is missing", self.assert_ends(self.start_and_strike(1, signal.SIGSTOP))
        )
        self.assert_each_measured_once(POINTS)
        self.site.wait_until_deserted()

    def test_nor_does_it_under_recovery(self):
        self.assert_ends(self.start_and_strike(1, signal.SIGSTOP, *recovery_options()))
        self.assert_each_measured_once(POINTS)
        self.site.wait_until_deserted()

    def test_under_recovery_the_sweep_finishes_without_a_killed_rank(self):
        said = self.assert_ends(self.start_and_strike(1, signal.SIGKILL, *recovery_options()))
        self.assertIn("rank 1 does not answer", said)
        self.assert_each_measured_once(POINTS)
        self.assert_nothing_left()

    def test_without_recovery_a_killed_rank_ends_the_job_and_it_resumes(self):
        options = ("--budget", str(POINTS), *TWO_DEVICES)
        self.tune("--budget", "4", *TWO_DEVICES)
        self.assertNotEqual(self.start_and_strike(1, signal.SIGKILL, options=options).wait(), 0)
        self.site.wait_until_deserted()
        journalled = self.site.journalled()

        self.assertIn("resuming with", self.tune(*options, under=mpirun(2)))
        self.assert_each_measured_once(POINTS)
        self.assertEqual(self.site.lost(journalled), set())

    def test_under_recovery_a_killed_root_leaves_no_rank_behind(self):
        job = self.start_and_strike(0, signal.SIGKILL, *recovery_options())
        job.wait()
        self.site.wait_until_deserted()
        # That goes for rank 2 as well, which has no device.
        self.assertEqual(set(re.findall("not heard from the root for (.*),", job.said())), {"6 s"})


@needs_two_cores
class SickDevices(Case):
    def test_one_is_set_aside_and_only_true_failures_are_stored(self):
        sick_core = CORES[1]
        self.tune("--budget", "8", *TWO_DEVICES)
        with self.site.fault(f"sick-core-{sick_core}"), self.site.fault("wrong-20"):
            said = self.tune("--budget", "200", *TWO_DEVICES, under=mpirun(2))
        self.assertIn(f"(cores {sick_core}) is set aside", said)
        self.assert_each_measured_once(200, {20: "wrong_result"})

    def test_if_all_are_sick_the_job_fails_and_blames_no_configuration(self):
        self.tune("--budget", "8", "--cpu-parts", "1")
        with self.site.fault(f"sick-core-{CORES[0]}"):
            said = self.tune("--budget", "20", "--cpu-parts", "1", status=3)
        self.assertIn("no device is left", said)
        self.assert_each_measured_once(8)


if __name__ == "__main__":
    unittest.main()
