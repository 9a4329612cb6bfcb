"""Functions become conditions and formulas that mean the same to the program."""

import functools
import itertools
import json
import math
import subprocess
import unittest
from pathlib import Path

import numpy as np
from scripts import Case

from portune import UnsupportedError, program
from portune.expressions import evaluate
from portune.metrics import SIZE_KEY, add_metrics, read_goal, read_metrics
from portune.source import macros_for
from portune.space import read_space
from portune.translation import formula_of, source_of

SMALL = {"x": [1, 2, 3, 4, 8, 12], "y": [0, 1, 2, 6], "kind": ["it's", "a\\b"], "on": [False, True]}
POINTS = [dict(zip(SMALL, values, strict=True)) for values in itertools.product(*SMALL.values())]


def counted(space):
    Path("space.json").write_text(json.dumps({"ConfigurationSpace": space.t1()}))
    return program.run("space", "space.json").json()["valid"]


def halvings(p):
    x, count = p["x"], 0
    while x > 1:
        x, count = x // 2, count + 1
    return count >= p["y"]


def catches_everything(p):
    try:
        return p["x"] // p["y"] > 1 or {1: True}[p["x"]]
    except BaseException:
        return p["on"]


def raises_on_no_real_path(p):
    if p["x"] > 3 and p["x"] < 2:
        raise AssertionError
    return p["x"] > p["y"]


class Restrictions(Case):
    def test_any_function_allows_just_what_python_does(self):
        limit = np.int32(12)
        functions = [
            lambda p: p["x"] * p["y"] <= limit,
            lambda p: limit - p["x"] > -2 * p["y"] + 6.5,
            lambda p: 2 <= p["x"] < 8 and (p["on"] or p["kind"] == "it's"),
            lambda p: p["kind"] != "a\\b" if p["y"] else not p["on"],
            lambda p: p["x"] in {2, 8} or p["y"] in (1, 6),
            lambda p: math.log2(p["x"]).is_integer() and max(p["x"], p["y"]) < 6,
            lambda p: np.prod([p["x"], p["y"]]) > 4 and np.log2(p["x"]) < 3,
            lambda p: p["on"] is True and isinstance(p["x"], int),
            lambda p: p["kind"].startswith("it") and f"{p['x']}".endswith("2"),
            lambda p: p.get("absent", 3) < p.get("x") and "y" in p,
            functools.partial(lambda low, p: p["x"] > low, 3),
            eval("lambda p: math.ceil(p['x'] / 3) == p['y']"),
            lambda p: sorted(p["x"] + k * p["y"] - k * k for k in range(9))[4] > 0,
            halvings,
            catches_everything,
            raises_on_no_real_path,
        ]
        for position, function in enumerate(functions):
            with self.subTest(position):
                space = read_space(SMALL, function)
                expected = [point for point in POINTS if function(point)]
                self.assertTrue(0 < len(expected) < len(POINTS))
                self.assertEqual([point for point in POINTS if space.allows(point)], expected)
                self.assertEqual(counted(space), len(expected))

    def test_a_function_may_name_its_parameters(self):
        expected = sum(point["x"] > point["y"] + 1 for point in POINTS)
        for function in [
            lambda y, x: x > y + 1,
            lambda x, y, margin=1: x > y + margin,
            lambda x, **others: x > others["y"] + 1,
            lambda a, b, c, d: a > b + 1,
        ]:
            self.assertEqual(counted(read_space(SMALL, [function])), expected)
        self.assertEqual(counted(read_space(SMALL, [lambda x: x > 4, "y == 1"])), 8)

    def test_a_division_by_zero_excludes(self):
        for function in (lambda x, y: x % y == 0, lambda x, y: int(x) % int(y) == 0):
            self.assertEqual(counted(read_space(SMALL, function)), 4 * (6 + 4 + 1))

    def test_a_large_space_is_not_listed(self):
        parameters = {f"p{i}": [2**k for k in range(10)] for i in range(14)}
        calls = itertools.count()

        def fits(p):
            next(calls)
            pairs = all(p[f"p{i}"] < 64 or p[f"p{i + 1}"] == 1 for i in range(0, 12, 2))
            return pairs and math.log2(p["p12"]) < 3 and p["p12"] * p["p13"] <= 16

        self.assertEqual(counted(read_space(parameters, fits)), 64**6 * (5 + 4 + 3))
        self.assertLess(next(calls), 30_000)

    def test_a_table_of_a_long_list_stays_within_the_limit_on_nesting(self):
        space = read_space({"x": range(600), "y": range(3)})
        formula = formula_of("f", lambda p: int(p["x"]) ** 2 % 599, space.parameters)
        roots = read_space(space.parameters, f"{formula} == 4")
        self.assertEqual(counted(roots), 2 * 3)

    def test_a_mistake_in_a_function_is_raised(self):
        with self.assertRaisesRegex(KeyError, "z"):
            read_space(SMALL, lambda p: p["x"] > 3 or p["z"])
        with self.assertRaisesRegex(TypeError, r"restrictions\[1\] takes z"):
            read_space(SMALL, ["on", lambda x, z: x > z])

    def test_text_runs_nothing(self):
        for text in ["__import__('os').mkdir('made')", "().__class__", "math.__dict__"]:
            with self.assertRaisesRegex(ValueError, "cannot use"):
                read_space(SMALL, text)
            with self.assertRaisesRegex(ValueError, "cannot use"):
                read_metrics({"m": text})
        with self.assertRaises(NameError):
            add_metrics([{"time": 1.0}], {"m": "open('made', 'w')"})
        self.assertEqual(list(self.home.iterdir()), [])


class Formulas(unittest.TestCase):
    def test_a_size_may_fail_for_some_configurations(self):
        formula = formula_of("f", lambda p: {2: 20, 4: 40}[p["x"]] + p["y"], SMALL)
        self.assertEqual(evaluate(formula, {"x": 4, "y": 6}), 46)
        with self.assertRaises(ZeroDivisionError):
            evaluate(formula, {"x": 3, "y": 6})
        with self.assertRaisesRegex(KeyError, "z"):
            formula_of("f", lambda p: p["z"], SMALL)

    def test_an_objective_takes_in_the_metrics_that_it_reads(self):
        metrics = {
            "unread": lambda p: np.mean(p["times"]),
            "seconds": "math.sqrt(time * time) / 1000",
            "GFLOP/s": lambda p: round(max(p["x"], 2) / p["seconds"], 2),
        }
        metric, objective = read_goal("GFLOP/s", None, None, metrics, SMALL, 7).flags
        self.assertEqual(objective, "--objective=max:GFLOP/s")
        formula = metric.removeprefix("--metric=GFLOP/s=")
        self.assertEqual(evaluate(formula, {"x": 1, "time_ms": 3.0, SIZE_KEY: 7}), 666.67)

    def test_a_metric_may_have_a_name_that_portune_reserves(self):
        goal = read_goal("energy", None, None, {"energy": "3 * time"}, SMALL, 7)
        self.assertEqual((goal.name, goal.flags[1]), ("energy", "--objective=script_energy"))

    def test_an_objective_that_portune_cannot_evaluate_is_refused(self):
        for metric in (lambda p: math.log(p["time"]), lambda p: min(p["times"])):
            with self.assertRaisesRegex(UnsupportedError, "objective='cost'"):
                read_goal("cost", None, None, {"cost": metric}, SMALL, 7)


class Preprocessor(unittest.TestCase):
    def expanded(self, text, **macros):
        command = ["cpp", "-P", *(f"-D{name}={value}" for name, value in macros.items())]
        return subprocess.check_output(command, input=text, text=True).split()

    def test_a_generator_gives_each_configuration_its_text(self):
        source = source_of("f", lambda p: "a; " * p["y"] + ("b" if p["on"] else "c"), SMALL)
        self.assertEqual(self.expanded(source, y=2, on=1), ["a;", "a;", "b"])
        self.assertEqual(self.expanded(source, y=0, on=0), ["c"])
        with self.assertRaisesRegex(UnsupportedError, "depends on kind"):
            source_of("f", lambda p: p["kind"], SMALL)

    def test_defines_take_the_place_of_the_parameters(self):
        defines = {"x": lambda p: 10 * p["x"], "S": lambda p: p["x"] + 1, "T": "kind", "U": 7}
        source = macros_for(defines, SMALL) + "x S T U y"
        self.assertEqual(self.expanded(source, x=3, y=1, kind="k"), ["30", "4", "k", "7", "y"])


if __name__ == "__main__":
    unittest.main()
