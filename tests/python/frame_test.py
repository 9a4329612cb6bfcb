"""load_run. The tests of signals read a run that is still being written."""

import json
import unittest
from pathlib import Path

from scripts import Case

from portune import PortuneError, load_run


class Frames(Case):
    def test_columns_keep_their_types_and_texts(self):
        names = ["tile", "rate", "on", "digits", "text"]
        cache = {
            "a": dict(zip(names, [1, 0.1, True, "4", "-O3"], strict=True), time=0.1 + 0.2, hits=3),
            "b": dict(zip(names, [2, 2.0, False, "8", "NA"], strict=True), time=2.0, hits=4),
            "c": dict(zip(names, [3, 2.0, False, "8", '"a",\r\nb'], strict=True))
            | {"__error__": "CompilationFailedConfig"},
        }
        head = {"device_name": "4090", "kernel_name": "k", "tune_params_keys": names}
        Path("-cache.json").write_text(json.dumps(head | {"cache": cache}))
        frame = load_run("-cache.json", metrics={"tiles/ms": "tile / time_ms"})
        kinds = [frame[name].dtype.kind for name in ["tile", "rate", "on", "time_ms", "hits"]]
        self.assertEqual(kinds, ["i", "f", "b", "f", "f"])
        self.assertEqual(frame["digits"].tolist(), ["4", "8", "8"])
        self.assertEqual(frame["text"].tolist(), ["-O3", "NA", '"a",\r\nb'])
        self.assertEqual(frame["device"][0], "4090")
        self.assertEqual(frame["time_ms"].fillna(-1).tolist(), [0.1 + 0.2, 2, -1])
        self.assertEqual(frame["status"].tolist(), ["ok", "ok", "compile_failed"])
        self.assertEqual(frame["tiles/ms"][1], 1)

    def test_a_parameter_that_a_problem_lacks_stays_whole(self):
        Path("all.csv").write_text("problem,device,x,y,time_ms\np,d,1,,2\nq,d,,5,3\n")
        self.assertEqual(str(load_run("all.csv")["y"].dtype), "Int64")
        self.assertEqual(load_run("all.csv", problem="q")["y"].tolist(), [5])

    def test_a_bad_file_is_named(self):
        with self.assertRaisesRegex(PortuneError, "absent.h5"):
            load_run("absent.h5")


if __name__ == "__main__":
    unittest.main()
