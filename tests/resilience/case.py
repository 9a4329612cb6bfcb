"""What the tests in this folder share."""

import ctypes
import functools
import os
import subprocess
import unittest

from jobs import Site

# Long enough that a live rank on a loaded machine is seldom taken for dead.
SHORT_LEASE = ("--lease", "3s")
TWO_DEVICES = ("--cpu-parts", "1,1")
needs_two_cores = unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")


@functools.cache
def isolate():
    """Gives this process mounts and a network that end with it. False if it may not."""
    new_mounts, new_network = 0x0002_0000, 0x4000_0000
    if ctypes.CDLL(None).unshare(new_mounts | new_network) != 0:
        return False
    run("mount", "--make-rprivate", "/")
    run("ip", "link", "set", "lo", "up")
    return True


def run(*command):
    subprocess.run(command, check=True)


class Case(unittest.TestCase):
    def setUp(self):
        self.site = Site()
        self.addCleanup(self.site.close)

    def require_isolation(self):
        if not isolate():
            self.skipTest("needs the privilege to make namespaces")

    def mount(self, *arguments):
        self.require_isolation()
        run("mount", *arguments)
        self.addCleanup(run, "umount", "--lazy", arguments[-1])

    def assert_ends(self, job, status=0):
        """Returns what it said."""
        self.assertEqual(job.wait(), status, job.said())
        return job.said()

    def tune(self, *options, status=0, **how):
        return self.assert_ends(self.site.start(*options, **how), status)

    def wait_for_results(self, job, count):
        job.wait_for(f"{count} results", lambda: len(self.site.journalled()) >= count)
        return self.site.journalled()

    def assert_each_measured_once(self, count, failures=None):
        """`failures` gives the status of each point that is not to be ok."""
        expected = [(point, (failures or {}).get(point, "ok")) for point in range(count)]
        self.assertEqual(self.site.searched(), expected)

    def assert_nothing_left(self):
        self.site.wait_until_deserted()
        self.assertEqual(self.site.leftovers(), [])
