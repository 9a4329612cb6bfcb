"""What the output says of things that it would otherwise hide."""

import json
import shutil
import unittest

from folder_case import EXAMPLES, FolderCase

TWO = ["--set", "tile=16 group_rows=16 staged=0,1"]


class Hints(FolderCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(EXAMPLES / "transpose", self.folder, dirs_exist_ok=True)

    def test_a_size_that_a_later_one_hides_is_named(self):
        self.portune("tune", "transpose.json", "--size", "48", *TWO)
        self.assertNotIn("also has it", self.portune("best", "transpose.h5"))
        self.portune("tune", "transpose.json", "--size", "32", *TWO)
        for command in ("best", "export"):
            self.assertRegex(self.portune(command, "transpose.h5"), "at n=32.*also has it at n=48")
        for size in (32, 48):
            said = self.portune("best", "transpose.h5", "--size", str(size), "--json")
            self.assertEqual(
                [each["sizes"] for each in json.loads(said)["standings"]], [{"n": size}]
            )
        refusal = self.portune("best", "transpose.h5", "--size", "n=64", status=2)
        self.assertIn("transpose at n=48\n  transpose at n=32", refusal)
        self.portune("tune", "transpose.json", "--size", "32,48", *TWO)
        self.assertNotIn("also has it", self.portune("best", "transpose.h5"))

    def test_best_takes_the_size_that_a_stencil_was_tuned_with(self):
        (self.folder / "copy.imcl").write_text("""#pragma imcl grid(a, b)
            void copy(Image<float> a, Image<float> b) { b[idx][idy] = a[idx][idy]; }""")
        self.portune("tune", "copy.imcl", "--size=64x32", "--budget=1")
        self.assertIn("best", self.portune("best", "copy.h5", "--size", "64x32"))
        self.assertIn("width=64", self.portune("best", "copy.h5", "--size", "32x64", status=2))
        self.portune("tune", "copy.imcl", "--size=width=16", "--budget=1")
        self.portune("tune", "copy.imcl", "--size=64x32", "--budget=1")
        said = self.portune("best", "copy.h5", "--size", "width=16", "--json")
        self.assertEqual(json.loads(said)["standings"][0]["sizes"]["width"], 16)

    def test_a_long_time_is_in_seconds(self):
        (self.folder / "slow.csv").write_text("tile,time_ms\n1,58236\n2,70000\n")
        self.assertRegex(self.portune("best", "slow.csv"), r"time +58\.24 s,")

    def test_kernel_tuners_name_selects_the_strategy(self):
        said = self.portune(
            "tune", "transpose.json", "--size", "32", "--strategy", "brute_force", *TWO
        )
        self.assertIn("strategy exhaustive", said)

    def test_a_wrong_configuration_is_shown_beside_the_winner(self):
        kernel = self.folder / "transpose.cl"
        kernel.write_text(kernel.read_text().replace("left + x < n", "left + x < n - staged"))
        said = self.portune("tune", "transpose.json", "--size", "tiny", *TWO)
        self.assertRegex(said, r"wrong +tile=16 group_rows=16 staged=1\n +out\[\d+\]")

    def test_a_night_says_which_problem_has_no_reference(self):
        night = ["bench", "suite.json", "--size", "tiny", "--budget", "1", "-o"]
        (self.folder / "suite.json").write_text('{"problems": ["transpose.json"]}')
        self.assertNotIn("alike may pass", self.portune(*night, "a.h5"))
        file = self.folder / "transpose.json"
        problem = json.loads(file.read_text())
        del problem["KernelSpecification"]["ReferenceArguments"]
        file.write_text(json.dumps(problem))
        self.assertIn("alike may pass", self.portune(*night, "b.h5"))


if __name__ == "__main__":
    unittest.main()
