"""Follows the pages in docs/walkthroughs as a reader would.

A `console` block holds commands after `$ `, each with lines that its output must have, in that
order, with any numbers and device. A `diff` block changes lines of the last file that the text
before it names, and any other block but `text` is that file. $PORTUNE and $EXAMPLES may be those
of an installation.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PAGES = Path(__file__).resolve().parents[2] / "docs/walkthroughs"
BLOCK = re.compile(r"(.*?)^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
MACHINE = re.compile(r"pthread-haswell-AMD EPYC|(?<=on )vm\b")
NUMBER = r"\d+(?:\.\d+)?(?:e[-+]\d+)?"
# Slurm would only choose the time and the place.
SBATCH = '#!/bin/sh\nSLURM_JOB_ID=1 exec bash "$@"\n'


def form_of(line):
    pieces = [re.split(NUMBER, piece) for piece in MACHINE.split(line)]
    return ".+".join(NUMBER.join(map(re.escape, piece)) for piece in pieces)


class Walkthroughs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tools = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for name, script in {
            "sbatch": SBATCH,
            "python3": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n',
        }.items():
            (tools / name).write_text(script)
            (tools / name).chmod(0o755)
        cls.environment = {"POCL_CACHE_DIR": str(tools / "builds")} | os.environ
        cls.environment |= {
            "PATH": f"{tools}:{Path(os.environ['PORTUNE']).parent}:{os.environ['PATH']}",
            # Two cores may be threads of one.
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        }

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def follow(self, page):
        text = (PAGES / page).read_text()
        commands = []
        for prose, kind, body in BLOCK.findall(text):
            if kind == "console":
                for command, shown in COMMAND.findall(body):
                    self.run_command(command, shown.splitlines())
                    commands.append(command)
            elif kind != "text":
                file = self.folder / re.findall(r"`(\w+\.\w+)`", prose)[-1]
                file.write_text(self.patched(file.read_text(), body) if kind == "diff" else body)
        self.assertEqual(len(commands), text.count("\n$ "))

    def patched(self, text, diff):
        lines = diff.splitlines(keepends=True)
        for old, new in zip(lines[::2], lines[1::2], strict=True):
            self.assertEqual(text.count(old[1:]), 1, f"{old}is not once in\n{text}")
            text = text.replace(old[1:], new[1:])
        return text

    def run_command(self, command, shown):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        said = f"$ {command}\n{done.stdout}{done.stderr}"
        print(said)
        self.assertEqual(done.returncode, 1 if "# exits with 1" in command else 0, said)
        printed = iter(done.stdout.splitlines())
        for line in shown:
            if line.strip() != "...":
                is_printed = any(re.fullmatch(form_of(line), each) for each in printed)
                self.assertTrue(is_printed, f"no line is like\n{line}\nin\n{said}")

    def test_tuning(self):
        self.follow("tuning.md")
        rows = (self.folder / "smooth.csv").read_text().splitlines()
        wrong = [row.split(",")[2:4] for row in rows if "wrong_result" in row]
        self.assertCountEqual(wrong, [["64", "4"], ["256", "4"]])
        self.assertIn("smooth on", (self.folder / "portune-1.txt").read_text())

    def test_nightly(self):
        self.follow("nightly.md")
        self.assertIn("<failure", (self.folder / "tuesday.xml").read_text())

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
    def test_balancing(self):
        self.follow("balancing.md")
        self.assertGreater((self.folder / "result/out.npy").stat().st_size, 4 * 1024 * 1024)

    def test_the_problem_file_for_a_ktt_program(self):
        blocks = BLOCK.findall((PAGES.parent / "migrating.md").read_text())
        (problem,) = (body for _, kind, body in blocks if kind == "json")
        (self.folder / "scale.json").write_text(problem)
        (self.folder / "scale.cl").write_text("""kernel void scale(global float* x, float factor) {
            for (int i = 0; i < ITEMS; ++i) x[get_global_id(0) * ITEMS + i] *= factor;
        }""")
        self.run_command("portune tune scale.json --set GROUP=64,ITEMS=4", [])


if __name__ == "__main__":
    unittest.main()
