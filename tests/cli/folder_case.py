"""Runs portune as a user would, in a folder of the test's own."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class FolderCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def portune(self, *arguments, status=0):
        """Returns all that it said."""
        command = [os.environ["PORTUNE"], *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def rows(self, run):
        self.portune("export", run, "--format", "csv", "-o", "rows.csv")
        return list(csv.DictReader((self.folder / "rows.csv").read_text().splitlines()))

    def statuses(self, run):
        return [row["status"] for row in self.rows(run)]
