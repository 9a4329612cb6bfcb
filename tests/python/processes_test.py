"""Launchers and signals."""

import os
import re
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from scripts import ROOT, Case, twice

import portune
from portune import program

MPIRUN = ["mpirun", "--oversubscribe", "-n", "2"]


def script(body):
    folder = str(ROOT / "tests/python")
    return [sys.executable, "-c", f"import sys; sys.path.append({folder!r})\n{body}"]


class Launchers(Case):
    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
    def test_a_launcher_starts_the_ranks(self):
        noting = ["sh", "-c", 'touch "$2-$OMPI_COMM_WORLD_RANK"; exec "$@"', "sh"]
        results, env = twice(launcher=MPIRUN + noting, flags=["--cpu-parts", "1,1"])
        self.assertEqual([result["group"] for result in results], [16, 32])
        self.assertIn(env["best_config"], results)
        self.assertEqual(
            sorted(file.name for file in self.home.iterdir()),
            ["devices-0", "devices-1", "tune-0", "tune-1"],
        )

    def test_under_mpirun_only_rank_0_tunes(self):
        body = """import scripts, portune
try:
    print("tuned", len(scripts.twice([16])[0]))
except portune.PortuneError as error:
    print(error)"""
        said = subprocess.check_output([*MPIRUN, *script(body)], text=True)
        self.assertIn("tuned 1", said)
        self.assertIn("PORTUNE_LAUNCHER", said)


class Signals(Case):
    def start(self):
        """Returns once there are results."""
        body = "import scripts; scripts.twice(range(16, 1016))"
        child = subprocess.Popen(
            script(f"import signal; signal.signal(2, signal.default_int_handler); {body}"),
            env=os.environ | {"TMPDIR": str(self.tmp)},
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
        )
        self.addCleanup(child.kill)
        while not any(len(portune.load_run(run)) for run in self.tmp.glob("*/*.h5")):
            self.assertIsNone(child.poll())
            time.sleep(0.2)
        return child

    def test_ctrl_c_stops_the_program_and_keeps_the_results(self):
        child = self.start()
        os.killpg(child.pid, signal.SIGINT)
        said = child.communicate()[1]
        self.assertIn("KeyboardInterrupt", said)
        run = Path(re.search(r"results so far are in (\S+)\. ", said)[1])
        self.assertFalse(run.with_suffix(".h5.journal").exists())
        self.assertTrue(0 < len(portune.load_run(run)) < 1000)

    def test_the_program_does_not_outlive_a_killed_script(self):
        child = self.start()
        child.kill()
        child.communicate()
        while any(self.tmp.glob("*/*.journal")):
            time.sleep(0.05)
        (run,) = self.tmp.glob("*/*.h5")
        (standing,) = program.run("best", run, "--json").json()["standings"]
        self.assertLess(standing["counts"]["ok"], 1000)


if __name__ == "__main__":
    unittest.main()
