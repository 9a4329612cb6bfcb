"""`portune tune` with disks that are full or forbidden, and with others at its file."""

import contextlib
import errno
import json
import os
import shutil
import unittest

import h5py
import scaling
from case import Case
from jobs import mpirun


@contextlib.contextmanager
def filled(folder, spare=0):
    """Takes all but `spare` bytes of the folder's file system."""
    ballast = folder / "ballast"
    with ballast.open("w") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(folder).free - spare)
    yield
    ballast.unlink()


class Refusals(Case):
    def test_an_unrelated_file_is_left_untouched(self):
        self.site.output.write_text("my thesis")
        self.assertIn("run.h5", self.tune(status=2))
        self.assertEqual(self.site.output.read_text(), "my thesis")
        self.assert_nothing_left()

    def test_another_programs_hdf5_file_is_left_untouched(self):
        with h5py.File(self.site.output, "w") as file:
            file["temperatures"] = [1, 2, 3]
        before = self.site.output.read_bytes()
        self.assertIn("run.h5", self.tune(status=2, under=mpirun(2)))
        self.assertEqual(self.site.output.read_bytes(), before)
        self.assert_nothing_left()

    def test_a_newer_format_is_refused_by_name(self):
        self.tune("--budget", "1")
        with h5py.File(self.site.output, "r+") as run:
            run.attrs.modify("format_version", 99)
        self.assertRegex(self.tune(status=2), r"run\.h5.* 99")

    def test_a_missing_folder_is_named(self):
        self.site.output.parent.rmdir()
        self.assertRegex(self.tune(status=2), rf"out/run\.h5.*{os.strerror(errno.ENOENT)}")

    def test_a_read_only_disk_is_named_and_its_run_stays_readable(self):
        self.tune("--budget", "2")
        self.mount("--bind", "--read-only", self.site.output.parent, self.site.output.parent)
        self.assertRegex(self.tune(status=2), rf"run\.h5.*{os.strerror(errno.EROFS)}")
        self.assertEqual(len(self.site.journalled()), 2)


class LiveRuns(Case):
    def test_readers_see_it_and_a_second_writer_is_refused(self):
        with self.site.fault("hold-8"):
            job = self.site.start("--budget", "12")
            self.site.wait_until_held(job)
            journalled = self.wait_for_results(job, 1)
            (standing,) = json.loads(self.site.read("best", "--json"))["standings"]
            self.assertLess(standing["winner"]["configuration"]["point"], 12)
            job.wait_for("a snapshot", lambda: not self.site.lost(journalled))
            self.assertRegex(self.tune(status=2), r"run\.h5.* (being written|another)")
            reader = self.enterContext(h5py.File(self.site.output, "r"))

        self.assert_ends(job)
        self.assert_each_measured_once(12)
        self.assertLess(len(reader["problems/0/results/status"][:]), 12)


class FullDisks(Case):
    def test_for_the_output_it_is_an_error_that_loses_nothing(self):
        self.mount("-t", "tmpfs", "-o", "size=4m", "tmpfs", self.site.output.parent)
        with contextlib.ExitStack() as full:
            with self.site.fault("hold-8"):
                job = self.site.start("--budget", "100", under=mpirun(2))
                self.site.wait_until_held(job)
                journalled = self.wait_for_results(job, 1)
                job.wait_for("a snapshot", lambda: not self.site.lost(self.site.journalled()))
                full.enter_context(filled(self.site.output.parent))
            self.assertRegex(self.assert_ends(job, 3), rf"run\.h5.*{os.strerror(errno.ENOSPC)}")
            self.assertIn(os.strerror(errno.ENOSPC), self.tune("--budget", "100", status=3))
            journalled |= self.site.journalled()

        self.tune("--budget", "100")
        self.assertEqual(self.site.lost(journalled), set())
        self.assert_each_measured_once(100)
        self.assert_nothing_left()

    def check_compiler_without_room(self, folder):
        self.mount("-t", "tmpfs", "-o", "size=64m", "tmpfs", folder)
        problem = scaling.write_problem(self.site.work)
        with filled(folder, spare=16 << 10):
            said = self.tune(problem=problem, status=3)
        self.assertRegex(said, rf"{folder}.*{os.strerror(errno.ENOSPC)}")
        self.assertEqual(self.site.searched(), [])

    def test_for_the_scratch_folder_it_is_not_stored_as_compile_failures(self):
        del self.site.environment["POCL_CACHE_DIR"]
        self.check_compiler_without_room(self.site.tmp)

    def test_nor_is_it_for_a_compiler_cache_that_the_user_placed(self):
        cache = self.site.folder / "cache"
        cache.mkdir()
        self.site.environment["POCL_CACHE_DIR"] = str(cache)
        self.check_compiler_without_room(cache)


if __name__ == "__main__":
    unittest.main()
