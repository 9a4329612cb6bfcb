"""Holds the #includes and the link libraries of each folder to the layers of the architecture."""

import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Besides itself and the public API, which all may use.
MAY_USE = {
    "api": set(),
    "core": set(),
    "devices": {"core", "OpenCL", "hwloc"},
    "worker": {"core", "devices"},
    "store": {"core", "HDF5"},
    "analysis": {"core"},
    "orchestrator": {"core", "worker", "store", "analysis", "MPI"},
    "runtime": {"core", "store", "analysis"},
    "stencil": {"core"},
    "suites": set(),
    "examples": {"MPI", "OpenCL", "OpenMP"},
}
LAYERS = MAY_USE.keys() - {"api", "suites", "examples"}
MAY_USE["cli"] = LAYERS
# These see what a user's workload sees: the public API and the standard library.
SELF_CONTAINED = {"api", "suites", "examples"}
INSTALLED = ("core/include/", "runtime/include/")
UNRESTRICTED = {"benchmarks", "fuzz", "tests"}

CONFINED_HEADERS = {
    "OpenCL": r"(CL|OpenCL)/.*",
    "hwloc": r"hwloc[./].*",
    "HDF5": r"(hdf5|H5).*",
    "MPI": r"mpi\b.*",
    "OpenMP": r"omp\.h",
}
STANDARD_HEADER = r"<\w+|<(limits|math|stdbool|stdint|stdio|stdlib|string|time)\.h"
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"][^>"]+)[>"]', re.MULTILINE)


def owner_of_header(include, folder):
    """`include` begins with its quote or bracket."""
    path = include[1:]
    top = path.partition("/")[0]
    if top == "portune" or re.fullmatch(STANDARD_HEADER, include):
        return "api"
    if top in MAY_USE or top in UNRESTRICTED or top == "..":
        return top
    for library, pattern in CONFINED_HEADERS.items():
        if re.fullmatch(pattern, path):
            return library
    return folder if include[0] == '"' else "third party"


def owner_of_target(target):
    if target in ("portune::workload", "portune_workload"):
        return "api"
    if target.startswith("portune_"):
        return target.removeprefix("portune_")
    confined = (library for library in CONFINED_HEADERS if library in target.split("::"))
    return next(confined, "third party")


def may_use(folder, owner):
    if folder in UNRESTRICTED or owner in (folder, "api"):
        return True
    if owner == "third party":
        return folder not in SELF_CONTAINED
    return owner in MAY_USE[folder]


def forbidden_includes(path, text):
    folder = "api" if path.startswith(INSTALLED) else path.partition("/")[0]
    return [
        f"{path} includes {include[1:]}"
        for include in INCLUDE.findall(text)
        if not may_use(folder, owner_of_header(include, folder))
    ]


def forbidden_links(lines):
    return [
        f"{folder} links {target}"
        for folder, target in (line.split(maxsplit=1) for line in lines)
        if not may_use(folder, owner_of_target(target))
    ]


def sources():
    """Of every folder but the build trees, so a folder that the table lacks is an error."""
    for folder in ROOT.iterdir():
        if folder.is_dir() and not folder.name.startswith((".", "build")):
            yield from (file for file in folder.rglob("*") if file.match("*.[ch]pp"))
            yield from folder.rglob("*.[ch]")


class Project(unittest.TestCase):
    def test_includes_follow_the_layers(self):
        files = {str(file.relative_to(ROOT)): file.read_text() for file in sources()}
        self.assertIn("core/error.cpp", files)
        faults = [fault for path, text in files.items() for fault in forbidden_includes(path, text)]
        self.assertEqual(faults, [])

    def test_links_follow_the_layers(self):
        lines = Path(os.environ["PORTUNE_LINKS"]).read_text().splitlines()
        self.assertIn("store portune_core", lines)
        self.assertIn("runtime portune_store", lines)
        self.assertEqual(forbidden_links(lines), [])


class PlantedFaults(unittest.TestCase):
    def test_a_forbidden_include_is_found(self):
        for path, header in [
            ("core/a.cpp", '"store/csv.hpp"'),
            ("core/a.cpp", '"../store/csv.hpp"'),
            ("core/include/portune/a.hpp", '"core/error.hpp"'),
            ("analysis/a.hpp", "<hdf5.h>"),
            ("orchestrator/a.cpp", '"devices/cores.hpp"'),
            ("worker/a.cpp", "<mpi.h>"),
            ("worker/a.cpp", "<CL/opencl.hpp>"),
            ("cli/a.cpp", "<hwloc.h>"),
            ("cli/a.cpp", '"tests/support/files.hpp"'),
            ("suites/rodinia/a.cpp", '"core/error.hpp"'),
            ("examples/a/a.cpp", "<fmt/core.h>"),
            ("examples/a/a.c", '"runtime/request.hpp"'),
            ("runtime/a.cpp", "<mpi.h>"),
            ("runtime/a.cpp", '"worker/messages.hpp"'),
            ("runtime/include/portune/a.h", '"runtime/request.hpp"'),
            ("runtime/include/portune/a.hpp", "<fmt/core.h>"),
        ]:
            with self.subTest(path=path, header=header):
                self.assertEqual(
                    forbidden_includes(path, f"#include <vector>\n#include {header}\n"),
                    [f"{path} includes {header[1:-1]}"],
                )

    def test_a_forbidden_link_is_found(self):
        for folder, target in [
            ("analysis", "portune_store"),
            ("worker", "MPI::MPI_CXX"),
            ("core", "PkgConfig::hwloc"),
            ("runtime", "OpenCL::OpenCL"),
            ("runtime", "portune_orchestrator"),
            ("cli", "HDF5::HDF5"),
            ("suites", "portune_core"),
        ]:
            with self.subTest(folder=folder, target=target):
                self.assertEqual(
                    forbidden_links([f"{folder} {target}"]), [f"{folder} links {target}"]
                )


if __name__ == "__main__":
    unittest.main()
