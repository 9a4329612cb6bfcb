"""A job that is killed or told to stop loses nothing, and the same command finishes it."""

import os
import random
import signal
import time
import unittest
from pathlib import Path

from case import TWO_DEVICES, Case, needs_two_cores
from jobs import PORTUNE, mpirun, send
from soak import Victim, soak

BUDGET = ("--budget", "12")


class Kills(Case):
    def test_a_run_survives_each_process_being_killed_at_a_random_moment(self):
        soak(Victim, random.Random(1))  # It makes its own assertions.

    def test_killed_children_are_replaced_and_their_configuration_is_not_blamed(self):
        with self.site.fault("hold-5"):
            job = self.site.start(*BUDGET)
            self.site.wait_until_held(job)
            for pid in self.site.children():
                send(pid, signal.SIGKILL)
        self.assert_ends(job)
        self.assert_each_measured_once(12)

    def test_the_next_run_clears_what_a_kill_left(self):
        with self.site.fault("hold-5"):
            job = self.site.start(*BUDGET)
            self.site.wait_until_held(job)
            job.process.kill()
            self.site.wait_until_deserted()
        self.site.output.with_name("run.h5.portune-tmp-0123abcd").write_text("half a snapshot")
        self.assertEqual(len(self.site.leftovers()), 3)

        self.tune(*BUDGET)
        self.assert_nothing_left()


class FatalConfigurations(Case):
    def restart_until_done(self, fault, *options, **how):
        with self.site.fault(fault):
            for _ in range(6):
                job = self.site.start(*BUDGET, *options, **how)
                if job.wait() == 0:
                    return
                self.site.wait_until_deserted()
        self.fail(f"it still takes the job down:\n{job.said()}")

    def test_one_whose_launch_takes_its_node_down_is_given_up(self):
        self.restart_until_done("fatal-launch-5")
        self.assert_each_measured_once(12, {5: "runtime_failed"})
        self.assertIn("went down", self.site.read("export", "--format", "csv"))

    def test_one_whose_build_takes_its_node_down_is_given_up(self):
        self.restart_until_done("fatal-build-5")
        self.assert_each_measured_once(12, {5: "runtime_failed"})

    @needs_two_cores
    def test_one_is_given_up_among_several_ranks_and_its_bystanders_are_not(self):
        self.restart_until_done("fatal-launch-5", *TWO_DEVICES, under=mpirun(2))
        self.assert_each_measured_once(12, {5: "runtime_failed"})


class StopSignals(Case):
    def check_stop(self, number, target, under=()):
        """Returns the stopped job. `target` finds the process that is to get the signal."""
        with self.site.fault("hold-5"):
            job = self.site.start(*BUDGET, under=under)
            self.site.wait_until_held(job)
            journalled = self.wait_for_results(job, 1)
            sent = time.monotonic()
            send(target(job), number)
            self.assertNotEqual(job.wait(), 0)
            self.site.wait_until_deserted()
            self.assertLess(time.monotonic() - sent, 20)
        self.assertLessEqual(journalled, self.site.journalled())

        self.tune(*BUDGET)
        self.assert_each_measured_once(12)
        self.assertEqual(self.site.lost(journalled), set())
        self.assert_nothing_left()
        return job

    def test_sigint_to_portune_saves_and_says_how_to_go_on(self):
        job = self.check_stop(signal.SIGINT, lambda job: job.process.pid)
        self.assertIn("the same command goes on", self.assert_ends(job, 130))

    def test_sigterm_to_the_root_ends_all_ranks_in_order(self):
        job = self.check_stop(signal.SIGTERM, lambda _: self.site.pid_of_rank(0), mpirun(2))
        self.assertIn("the same command goes on", self.assert_ends(job, 143))

    def test_sigterm_to_another_rank_stops_the_job(self):
        self.check_stop(signal.SIGTERM, lambda _: self.site.pid_of_rank(1), mpirun(2))

    def test_sigint_to_mpirun_stops_the_job(self):
        self.check_stop(signal.SIGINT, lambda job: job.process.pid, mpirun(2))

    def test_sigterm_to_mpirun_stops_the_job(self):
        self.check_stop(signal.SIGTERM, lambda job: job.process.pid, mpirun(2))

    def test_a_signal_during_loading_makes_no_file_and_blames_no_rank(self):
        with self.site.fault("hold-loading"):
            job = self.site.start(*BUDGET, under=mpirun(2))
            send(self.site.wait_until_held(job), signal.SIGTERM)
        self.assertNotIn("does not answer", self.assert_ends(job, 143))
        self.assertFalse(self.site.output.exists())
        self.assert_nothing_left()

    def test_after_a_signal_the_hdf5_file_alone_holds_every_result(self):
        with self.site.fault("hold-5"):
            job = self.site.start(*BUDGET)
            self.site.wait_until_held(job)
            journalled = self.wait_for_results(job, 1)
            job.process.terminate()
            self.assert_ends(job, 143)
        self.assertEqual(self.site.lost(journalled), set())
        self.assert_nothing_left()


class BatchScript(Case):
    """Runs examples/tune.sbatch as Slurm would, with an `scontrol` that only takes notes."""

    def setUp(self):
        super().setUp()
        self.requests = self.site.folder / "requests"
        scontrol = self.site.folder / "scontrol"
        scontrol.write_text(f'#!/bin/sh\necho "$@" >>{self.requests}\n')
        scontrol.chmod(0o755)
        path = f"{self.site.folder}:{PORTUNE.parent}:{os.environ['PATH']}"
        self.site.environment |= {"PATH": path, "SLURM_JOB_ID": "7", "OMPI_MCA_ras": "^slurm"}
        self.site.environment |= {"OMPI_MCA_plm": "^slurm", "OMPI_MCA_ess": "^slurm"}

    def submit(self):
        script = Path(__file__).resolve().parents[2] / "examples/tune.sbatch"
        # The script takes only what follows `portune tune`.
        return self.site.start(*BUDGET, under=["sh", "-c", f'shift; exec bash {script} "$@"'])

    def test_it_requeues_at_the_wall_limit_and_after_a_death_and_then_finishes(self):
        with self.site.fault("hold-5"):
            job = self.submit()
            self.site.wait_until_held(job)
            job.process.send_signal(signal.SIGUSR1)
            self.assert_ends(job)
        with self.site.fault("fatal-launch-9"):
            self.assert_ends(self.submit())
        self.site.wait_until_deserted()
        self.assert_ends(self.submit())

        self.assertEqual(self.requests.read_text(), "requeue 7\n" * 2)
        self.assertIn("12 ok", (self.site.work / "portune-7.txt").read_text())


if __name__ == "__main__":
    unittest.main()
