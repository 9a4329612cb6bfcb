"""A problem file that draws on every kind of file: a kernel, an include and an input."""

import json
import struct

KERNEL = """#include "factor.h"
__kernel void scale(__global const int* in, __global int* out) {
  out[get_global_id(0)] = FACTOR * in[get_global_id(0)];
}
"""
ITEMS = 4


def write_problem(folder, points=2, options=()):
    """Returns the file's name. The kernel cannot see `point`, so all points share one build."""
    vector = {"Type": "int32", "MemoryType": "Vector", "Size": ITEMS}
    problem = {
        "Sizes": [{"Name": "n", "Default": ITEMS}],
        "ConfigurationSpace": {
            "TuningParameters": [{"Name": "point", "Type": "int", "Values": list(range(points))}]
        },
        "KernelSpecification": {
            "Language": "OpenCL",
            "KernelName": "scale",
            "KernelFile": "scale.cl",
            "CompilerOptions": list(options),
            "GlobalSize": {"X": ITEMS},
            "LocalSize": {"X": ITEMS},
            "Arguments": [
                vector
                | {
                    "Name": "in",
                    "AccessType": "ReadOnly",
                    "FillType": "BinaryRaw",
                    "DataSource": "in.bin",
                },
                vector | {"Name": "out", "AccessType": "WriteOnly"},
            ],
        },
    }
    (folder / "scale.json").write_text(json.dumps(problem))
    (folder / "scale.cl").write_text(KERNEL)
    (folder / "factor.h").write_text("#define FACTOR 2\n")
    write_input(folder, 1)
    return "scale.json"


def write_input(folder, value):
    (folder / "in.bin").write_bytes(struct.pack("<i", value) * ITEMS)
