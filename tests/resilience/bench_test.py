"""A night of several problems outlives what a single problem's tuning does."""

import json
import os
import signal
import unittest

import h5py  # type: ignore[import-untyped]
from case import SHORT_LEASE, TWO_DEVICES, Case, needs_two_cores
from jobs import mpirun, send

NAMES = ("first", "second")
POINTS = 6
HEATS = 3


@needs_two_cores
class Nights(Case):
    def start(self, *options):
        problems = [{"problem": "faulty.so", "name": name} for name in NAMES]
        (self.site.work / "suite.json").write_text(json.dumps({"problems": problems}))
        limits = ("--budget", str(POINTS), "--heats", str(HEATS))
        return self.site.launch("bench", ".", *limits, *TWO_DEVICES, *options, under=mpirun(2))

    def start_and_strike(self, number, *options):
        """Signals rank 1 while it holds jobs of the first problem."""
        with self.site.fault(f"hold-core-{sorted(os.sched_getaffinity(0))[1]}"):
            job = self.start(*options)
            job.wait_for("the hold", lambda: self.site.pid_of_rank(1) in self.site.held_ranks())
            send(self.site.pid_of_rank(1), number)
        return job

    def assert_night_is_whole(self):
        rows = self.site.rows()
        with h5py.File(self.site.output, "r") as run:
            sessions = {int(n): dict(session.attrs) for n, session in run["sessions"].items()}
        for problem in range(len(NAMES)):
            own = [row for row in rows if sessions[row.session]["problem"] == problem]
            searched = [row.point for row in own if row.final_round == 0]
            self.assertEqual((len(searched), len(set(searched))), (POINTS, POINTS))
            heats = {row.session for row in own if sessions[row.session]["strategy"] == b"heat"}
            self.assertEqual(len(heats), HEATS)

    def test_a_rank_that_sleeps_into_the_next_problem_rejoins(self):
        job = self.start_and_strike(signal.SIGSTOP, *SHORT_LEASE)
        job.wait_to_say("Tuning second")
        with self.site.fault("hold-0"):
            send(self.site.pid_of_rank(1), signal.SIGCONT)
            job.wait_to_say("rank 1 answers again")
        self.assert_ends(job)
        self.assert_night_is_whole()
        self.assert_nothing_left()

    def test_a_killed_night_resumes(self):
        self.assertNotEqual(self.start_and_strike(signal.SIGKILL).wait(), 0)
        self.site.wait_until_deserted()
        self.assert_ends(self.start())
        self.assert_night_is_whole()


if __name__ == "__main__":
    unittest.main()
