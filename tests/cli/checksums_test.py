"""A night notices that outputs without a reference have changed, and nothing less."""

import json
import unittest

from folder_case import FolderCase

# EDIT stands for a statement. `gain` lets the problem's data change, with no new build.
KERNEL = """kernel void k(global const float* in, global float* each, global float* any,
                          global float* sums, global int* whole, float gain) {
  int i = get_global_id(0), each_at = i, any_at = i, sums_at = i, number = i;
  float value = gain * in[i], term = value, item = value;
  EDIT;
  each[each_at] = value, any[any_at] = item, sums[sums_at] = term, whole[i] = number;
}"""
OUTPUTS = {"each": "ElementWise", "any": "Sorted", "sums": "Sum", "whole": "ElementWise"}


def problem(gain):
    vector = {"MemoryType": "Vector", "Size": 4096, "Type": "float"}
    arguments = [vector | {"Name": "in", "AccessType": "ReadOnly", "FillType": "Random"}]
    for name, comparison in OUTPUTS.items():
        kind = "int32" if name == "whole" else "float"
        arguments.append(vector | {"Name": name, "Type": kind, "Comparison": comparison})
    arguments.append({"Name": "gain", "MemoryType": "Scalar", "Type": "float", "FillValue": gain})
    return {
        "ConfigurationSpace": {"TuningParameters": [{"Name": "g", "Type": "int", "Values": [64]}]},
        "KernelSpecification": {
            "Language": "OpenCL",
            "KernelName": "k",
            "KernelFile": "k.cl",
            "GlobalSize": {"X": 4096},
            "LocalSize": {"X": "g"},
            "Arguments": arguments,
        },
    }


class Checksums(FolderCase):
    def night(self, name, edit="", *options, gain=2, status=0):
        (self.folder / "k.cl").write_text(KERNEL.replace("EDIT", edit))
        (self.folder / "k.json").write_text(json.dumps(problem(gain)))
        night = ["bench", ".", "--budget=1", "--threshold=10000%", "-o", name, *options]
        return self.portune(*night, status=status)

    def test_only_a_change_beyond_the_tolerance_fails_a_night(self):
        self.night("first.h5")
        self.assertNotIn("checksum", self.portune("export", "first.h5"))
        against = "--baseline=first.h5"

        harmless = "value *= 1.00015f, item *= 1.00015f, any_at ^= 1, sums_at ^= 2"
        self.night("rounded.h5", harmless, against)
        self.night("other data.h5", "", against, gain=3)

        harmful = "each_at ^= 1, item = min(item, 1.9f), term *= 1.001f, number += i == 77"
        said = self.night("broken.h5", harmful, against, status=1)
        self.assertRegex(said, "FAILING.*other values in each, any, sums, whole")

    def test_a_zero_that_becomes_no_number_fails_a_night(self):
        self.night("first.h5", "if (i == 9) value = 0, item = INFINITY")
        said = self.night(
            "nan.h5", "if (i == 9) value = NAN, item = NAN", "--baseline=first.h5", status=1
        )
        self.assertRegex(said, r"FAILING.*other values in each, any \(")


if __name__ == "__main__":
    unittest.main()
