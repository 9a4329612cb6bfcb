"""What each release wrote still opens whole. releases/record.py made the files."""

import csv
import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import h5py
import numpy as np

RELEASES = Path(__file__).resolve().parent / "releases"
CLASS_COLUMNS = ("model", "runtime", "driver", "compute_units")
# The rest of a file must survive being read and written again.
RENEWED = ("format_version", "snapshot_id", "absorbed_journal")

ASKER = """
#include <stdio.h>
#include "tuned.h"
#include "fresh.h"
#define SAY(lookup) group = lookup(device, n, &answer)->group; \\
    printf("%lld %d %d %s\\n", group, answer.device_match, answer.size_match, answer.options)
int main(int count, char** words) {
  const char* device = words[count - 1];
  portune_answer answer;
  long long group;
  for (long long n = 64; n <= 262144; n *= 4) {
    SAY(portune_scale_lookup);
    SAY(fresh_scale_lookup);
  }
  return 0;
}
"""


def contents(node):
    """An HDF5 group or dataset as nested dictionaries."""
    tree = {f"@{name}": value for name, value in node.attrs.items() if name not in RENEWED}
    if isinstance(node, h5py.Dataset):
        return tree | {"type": node.dtype.kind, "cells": [repr(cell) for cell in node[:].tolist()]}
    return tree | {name: contents(member) for name, member in node.items()}


def overwrite(group, name, value):
    del group[name]
    if isinstance(value, str):
        text = value.encode()
        group[name] = np.array([text], h5py.string_dtype(length=len(text)))
    else:
        group[name] = [value]


class Release(unittest.TestCase):
    stored: Path

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for source in (RELEASES / "inputs", self.stored):
            shutil.copytree(source, self.folder, dirs_exist_ok=True)

    def execute(self, *words, status=0):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def portune(self, command, status=0):
        return self.execute(os.environ["PORTUNE"], *shlex.split(command), status=status)

    def names(self, pattern):
        names = sorted(str(path.relative_to(self.stored)) for path in self.stored.glob(pattern))
        self.assertTrue(names, pattern)
        return names

    def stored_json(self, name):
        return json.loads((self.stored / name).read_text())

    def assert_holds(self, now, then, place, tolerance=0.0):
        """A later release may add keys."""
        if isinstance(then, dict):
            for key, value in then.items():
                self.assertIn(key, now, place)
                self.assert_holds(now[key], value, f"{place}/{key}", tolerance)
        elif isinstance(then, list):
            self.assertEqual(len(now), len(then), place)
            for index, value in enumerate(then):
                self.assert_holds(now[index], value, f"{place}/{index}", tolerance)
        elif isinstance(then, float):
            self.assertAlmostEqual(now, then, msg=place, delta=tolerance * abs(then))
        else:
            self.assertEqual(now, then, place)

    def assert_same_run(self, name, stored_name):
        with h5py.File(self.folder / name) as now, h5py.File(self.stored / stored_name) as then:
            self.assert_holds(contents(now), contents(then), name)

    def assert_refused(self, name, commands, version):
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        for command in commands:
            said = self.portune(command, status=2).stderr
            self.assertRegex(said, f"{name} .*version {version}, .* use a newer portune")
        after = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        self.assertTrue(after == before)

    def test_every_value_of_a_run_survives_a_merge(self):
        for name in set(self.names("*.h5")) - set(self.names("*.model.h5")):
            self.portune(f"import {name} -o new-{name}")
            self.assert_same_run(f"new-{name}", name)

    def test_a_journal_gives_the_finished_run(self):
        for name in self.names("killed/*.h5"):
            finished = Path(name).name
            self.portune(f"import {name} -o new-{finished}")
            self.assert_same_run(f"new-{finished}", finished)

    def test_a_writer_drops_a_torn_tail_and_keeps_the_rest(self):
        journal = self.folder / "killed/metered.h5.journal"
        whole = journal.read_bytes()
        first_frame = 20
        journal.write_bytes(whole + whole[first_frame : first_frame + 24])
        (self.folder / "empty.csv").write_text("time_ms\n")
        said = self.portune("import empty.csv -o killed/metered.h5").stderr
        self.assertIn("dropped an unfinished record of 24 bytes", said)
        self.assert_same_run("killed/metered.h5", "metered.h5")

    def test_a_resumed_run_searches_nothing_again(self):
        """So this fails if a problem's identity changes."""
        here = json.loads(self.portune("devices --devices cpu --json").stdout)["devices"][0]
        for name, command in self.stored_json("tunings.json").items():
            with h5py.File(self.folder / name, "r+") as run:
                for column in CLASS_COLUMNS:
                    overwrite(run["classes"], column, here[column])
            self.portune(f"{command} --devices cpu -o {name}")
            with h5py.File(self.folder / name) as now, h5py.File(self.stored / name) as then:
                self.assertEqual(list(now["problems"]), list(then["problems"]), name)
                for number, problem in then["problems"].items():
                    old, new = problem["results"], now["problems"][number]["results"]
                    count = len(old["row"])
                    np.testing.assert_array_equal(new["time_ms"][:count], old["time_ms"])
                    self.assertNotIn(0, new["final_round"][count:], name)

    def test_runs_exports_and_models_give_their_answers(self):
        for question, answer in self.stored_json("answers.json").items():
            # Models are partly fitted when they are asked, and rounding differs between processors.
            tolerance = 0.02 if question.startswith("predict") else 1e-12
            now = json.loads(self.portune(question).stdout)
            self.assert_holds(now, answer, question, tolerance)

    def test_exports_keep_their_columns_and_keys(self):
        table = self.portune("export plain.h5 --format csv").stdout
        with (self.stored / "plain.csv").open(newline="") as stored:
            rows = list(csv.DictReader(table.splitlines(keepends=True)))
            self.assert_holds(rows, list(csv.DictReader(stored)), "plain.csv")
        document = json.loads(self.portune("export plain.h5 --format t4").stdout)
        self.assert_holds(document, self.stored_json("plain.t4.json"), "plain.t4.json")

    def test_a_header_stands_beside_a_fresh_one_and_agrees(self):
        self.portune("export sizes.h5 --format header --prefix fresh -o fresh.h")
        (self.folder / "asker.c").write_text(ASKER)
        self.execute("cc", "-std=c99", "-Wall", "-Werror", "asker.c", "-o", "asker")
        standings = self.stored_json("answers.json")["best sizes.h5 --json"]["standings"]
        lines = self.execute("./asker", standings[0]["device"]).stdout.splitlines()
        self.assertEqual(lines[0::2], lines[1::2])
        groups = [standing["winner"]["configuration"]["group"] for standing in standings]
        self.assertEqual([int(line.split()[0]) for line in lines[0::4]], groups)

    def test_a_newer_run_is_refused_and_left_alone(self):
        with h5py.File(self.folder / "plain.h5", "r+") as run:
            run.attrs.modify("format_version", 99)
        journal = self.folder / "killed/plain.h5.journal"
        whole = journal.read_bytes()
        journal.write_bytes(whole[:16] + (99).to_bytes(4, "little") + whole[20:])
        for name, culprit in (("plain.h5", "plain.h5"), ("killed/plain.h5", "plain.h5.journal")):
            commands = (f"best {name}", f"import plain.csv -o {name}", f"tune scale.json -o {name}")
            self.assert_refused(culprit, commands, 99)

    def test_a_newer_model_is_refused_and_left_alone(self):
        for question in self.stored_json("answers.json"):
            if question.startswith("predict"):
                name = question.split()[1]
                with h5py.File(self.folder / name, "r+") as model:
                    model[model["kinds"].asstr()[0]].attrs.modify("version", 98)
                self.assert_refused(name, [question], 98)
                with h5py.File(self.folder / name, "r+") as model:
                    model.attrs.modify("format_version", 99)
                self.assert_refused(name, [question], 99)


def load_tests(loader, _tests, _pattern):
    folders = sorted(RELEASES.glob("[0-9]*"))
    assert folders
    cases = (type(folder.name, (Release,), {"stored": folder}) for folder in folders)
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, cases))


if __name__ == "__main__":
    unittest.main()
