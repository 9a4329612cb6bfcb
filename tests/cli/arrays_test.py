"""Inputs and references in the files that NumPy and h5py really write."""

import json
import runpy
import shutil
import unittest

import h5py
import numpy as np
from folder_case import EXAMPLES, FolderCase

GRID = np.arange(1, 25).reshape(2, 3, 4)
FLOATS = GRID.astype("<f4")
PARTICLE = np.dtype([("id", "u1"), ("at", "<f4", (3,)), ("mass", "<f8")], align=True)
PACKED = np.dtype([("id", "<i2"), ("inner", [("x", "<f4"), ("tag", "S2")])])


def records(dtype):
    return np.frombuffer(bytes(range(1, 1 + 2 * dtype.itemsize)), dtype)


def unpadded(array):
    """The same records with zeros between their fields, which no file format promises to keep."""
    clean = np.zeros(array.shape, array.dtype)
    for name in array.dtype.names:
        clean[name] = array[name]
    return clean


# What is saved, its declaration, and what the kernel must find.
SAVED = [
    (FLOATS, {"Type": "float", "Size": 24}, FLOATS),
    (np.asfortranarray(FLOATS), {"Type": "float"}, FLOATS),
    (np.asfortranarray(GRID.astype(">f8")), {"Type": "double"}, GRID.astype("<f8")),
    (-GRID.astype(">i2"), {"Type": "int16"}, -GRID.astype("<i2")),
    (GRID.astype("u8"), {"Type": "uint64"}, GRID.astype("u8")),
    (GRID % 3 == 0, {"Type": "bool"}, GRID % 3 == 0),
    (GRID.astype("f2"), {"Type": "half"}, GRID.astype("f2")),
    (np.array(2.5, "f4"), {"Type": "float"}, np.array([2.5], "f4")),
    (FLOATS, {"Type": "float4", "Size": 6}, FLOATS),
    (np.array([1 + 2j, 3 - 4j], ">c8"), {"Type": "float2"}, np.array([1, 2, 3, -4], "f4")),
    (np.array([1 + 2j]), {"Type": "double2"}, np.array([1.0, 2.0])),
    (FLOATS[0].T, {"Type": "float3"}, np.pad(FLOATS[0].T, ((0, 0), (0, 1)))),
    (GRID.astype("i4"), {"Type": "custom", "TypeSize": 16, "Size": 6}, GRID.astype("i4")),
    (unpadded(records(PARTICLE)), {"Type": "custom", "TypeSize": 24}, unpadded(records(PARTICLE))),
    (
        records(PACKED).astype(PACKED.newbyteorder(">")),
        {"Type": "custom", "TypeSize": 8},
        records(PACKED),
    ),
]


def npy(name, **keys):
    return {"Type": "float", "FillType": "BinaryRaw", "DataSource": name, **keys}


def hdf(name, **keys):
    return {"Type": "float", "FillType": "BinaryHDF", "DataSource": name, **keys}


class Arrays(FolderCase):
    def write_problem(self, vectors, references=()):
        """The kernel leaves its buffers as they were loaded."""
        pointers = ", ".join(f"global void* v{i}" for i in range(len(vectors)))
        (self.folder / "k.cl").write_text(f"kernel void k({pointers}) {{}}")
        problem = {
            "ConfigurationSpace": {
                "TuningParameters": [{"Name": "p", "Type": "int", "Values": [1]}]
            },
            "KernelSpecification": {
                "Language": "OpenCL",
                "KernelName": "k",
                "KernelFile": "k.cl",
                "GlobalSize": {"X": 1},
                "LocalSize": {"X": 1},
                "Arguments": [
                    {"Name": f"v{i}", "MemoryType": "Vector", **keys}
                    for i, keys in enumerate(vectors)
                ],
                "ReferenceArguments": list(references),
            },
        }
        (self.folder / "k.json").write_text(json.dumps(problem))

    def assert_loaded(self, vectors, contents):
        references = []
        for i, expected in enumerate(contents):
            (self.folder / f"{i}.bin").write_bytes(expected.tobytes())
            references.append(
                {
                    "TargetName": f"v{i}",
                    "FillType": "BinaryRaw",
                    "DataSource": f"{i}.bin",
                    "Tolerance": {"Absolute": 0},
                }
            )
        self.write_problem(vectors, references)
        self.portune("tune", "k.json", "-o", "run.h5")
        self.assertEqual(self.statuses("run.h5"), ["ok"])

    def assert_refused(self, vector, message):
        self.write_problem([vector])
        said = self.portune("tune", "k.json", "-o", "run.h5", status=2)
        self.assertIn("k.json: KernelSpecification.Arguments[0].DataSource: ", said)
        self.assertIn(message, said)

    def test_every_kind_of_npy_file_loads(self):
        vectors = []
        for i, (array, keys, _) in enumerate(SAVED):
            name = f"{i}.NPY" if i % 2 else f"{i}.npy"
            with (self.folder / name).open("wb") as file:
                np.lib.format.write_array(file, array, version=(1 + i % 3, 0))
            vectors.append(npy(name, **keys))
        self.assert_loaded(vectors, [expected for _, _, expected in SAVED])

    def test_every_kind_of_dataset_loads(self):
        with h5py.File(self.folder / "all.h5", "w") as file:
            for i, (array, _, _) in enumerate(SAVED):
                storage = {"compression": "gzip", "shuffle": True} if array.ndim and i % 2 else {}
                file.create_dataset(f"deep/down/v{i}", data=array, **storage)
            file["link"] = h5py.SoftLink("/deep/down/v0")
            file["dangling"] = h5py.SoftLink("/nowhere")
        with h5py.File(self.folder / "one.h5", "w", libver="latest") as file:
            file.create_dataset("any name", data=FLOATS, chunks=(1, 2, 3))
        self.assert_loaded(
            [hdf("all.h5", **keys) for _, keys, _ in SAVED]
            + [hdf("all.h5", Dataset="link"), hdf("one.h5")],
            [expected for _, _, expected in SAVED] + [FLOATS, FLOATS],
        )

    def test_a_faulty_npy_file_is_refused_with_the_cause(self):
        np.save(self.folder / "doubles.npy", GRID / 2)
        np.save(self.folder / "floats.npy", FLOATS)
        np.save(self.folder / "empty.npy", FLOATS[:0])
        np.save(self.folder / "records.npy", records(PARTICLE))
        np.savez(self.folder / "many.npz", FLOATS)
        (self.folder / "cut.npy").write_bytes((self.folder / "floats.npy").read_bytes()[:-4])
        for vector, message in [
            (npy("doubles.npy"), "holds float64, but the Type is float; save it as float32, or"),
            (npy("floats.npy", Type="int32"), "holds float32, but the Type is int32"),
            (npy("floats.npy", Size=25), "holds 24 float32 in the shape (2, 3, 4), but a length"),
            (npy("floats.npy", Type="float16"), "holds 24 float32"),
            (npy("empty.npy"), "holds 0 float32"),
            (npy("records.npy"), "declare it as custom with the TypeSize 24"),
            (npy("records.npy", Type="custom", TypeSize=48), "24 bytes each, but the TypeSize"),
            (npy("many.npz"), "use numpy.save"),
            (npy("cut.npy"), "holds 92 bytes of data"),
            (hdf("floats.npy"), "is no HDF5 file"),
        ]:
            with self.subTest(message):
                self.assert_refused(vector, message)

    def test_a_faulty_dataset_is_refused_with_the_cause(self):
        with h5py.File(self.folder / "d.h5", "w") as file:
            file["a/twice"] = file["b/twice"] = FLOATS
            file["doubles"] = GRID / 2
            file["text"] = "words"
            file.create_dataset("huge", (1 << 40,), "f4", chunks=(1024,))
        (self.folder / "cut.h5").write_bytes((self.folder / "d.h5").read_bytes()[:1000])
        for vector, message in [
            (hdf("d.h5"), "no dataset named 'v0', so add the key 'Dataset': /a/twice, /b/twice, "),
            (hdf("d.h5", Name="twice"), "several datasets named 'twice'"),
            (hdf("d.h5", Dataset="a"), "has no dataset 'a', only /a/twice"),
            (hdf("d.h5", Name="doubles"), "the dataset '/doubles' of 'd.h5' holds float64"),
            (hdf("d.h5", Dataset="a/twice", Size=2), "holds 24 float32"),
            (hdf("d.h5", Dataset="text"), "neither numbers"),
            (hdf("d.h5", Dataset="huge"), "passes the limit of 1024 MiB"),
            (hdf("cut.h5"), "cannot be read"),
            (hdf("absent.h5"), "there is no file"),
            (npy("d.h5"), "the FillType is BinaryHDF"),
        ]:
            with self.subTest(message):
                self.assert_refused(vector, message)

    def test_the_example_passes_and_notices_when_its_data_changes(self):
        shutil.copytree(EXAMPLES / "arrays", self.folder, dirs_exist_ok=True)
        runpy.run_path(self.folder / "make_data.py")
        self.portune("tune", "matvec.json")
        self.assertEqual(self.statuses("matvec.h5"), ["ok"] * 4)

        with h5py.File(self.folder / "model.h5", "r+") as model:
            model["unused"] = 1
        self.assertIn("0 to try", self.portune("tune", "matvec.json"))

        with h5py.File(self.folder / "model.h5", "r+") as model:
            model["layer/matrix"][7] += 1
        said = self.portune("tune", "matvec.json", status=1)
        self.assertIn("changed since the last run: input data", said)
        self.assertIn("wrong_result", said)

    def test_a_data_file_is_not_taken_for_the_results_file(self):
        with h5py.File(self.folder / "k.h5", "w") as file:
            file["v0"] = FLOATS
        before = (self.folder / "k.h5").read_bytes()
        self.write_problem([hdf("k.h5")])
        self.assertIn("k.h5", self.portune("tune", "k.json", status=2))
        self.assertEqual((self.folder / "k.h5").read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
