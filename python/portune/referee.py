"""A script's own `verify`, which must see each configuration's outputs in this process."""

import dataclasses
import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from portune.checks import Check
from portune.errors import NothingValidError, UnsupportedError
from portune.problem import Kernel
from portune.results import Result, Standing, failed
from portune.running import Runner
from portune.search import Search
from portune.session import Session
from portune.space import Space
from portune.terms import text_of


@dataclasses.dataclass(frozen=True)
class Verifier:
    verify: Callable[..., Any]
    answer: Sequence[Any] | None
    atol: float

    def __post_init__(self) -> None:
        if any(isinstance(entry, Check) for entry in self.answer or ()):
            raise UnsupportedError("verify beside portune's own checks in answer", "choose one")

    def accepts(self, outputs: list[Any]) -> bool:
        expected = None
        if self.answer is not None:
            expected = [None if entry is None else np.array(entry) for entry in self.answer]
            outputs = [
                None if entry is None else output
                for entry, output in zip(expected, outputs, strict=True)
            ]
        takes_atol = "atol" in inspect.signature(self.verify).parameters
        return bool(self.verify(expected, outputs, **({"atol": self.atol} if takes_atol else {})))

    def sift(self, standing: Standing, space: Space, kernel: Kernel, session: Session) -> Standing:
        """Puts every valid result to the test. portune then picks anew among those that pass."""
        if not session.quiet:
            print(
                "Running each configuration once more, for verify. With portune.Sum, Sorted or "
                "ElementWise in answer, portune would check them as it tunes.",
                file=sys.stderr,
            )
        folder = session.problem.path.parent / "verify"
        folder.mkdir(exist_ok=True)
        runner = Runner(kernel, folder, session.devices)
        passed: list[str] = []
        failures: list[Result] = []
        for result in standing.results:
            alone = {name: [result[name]] for name in space.parameters}
            if "__error__" in result:
                failures.append(result)
            elif self.accepts(runner.outputs(Space(alone))):
                equations = [f"{name} == {text_of(result[name])}" for name in alone]
                passed.append(" and ".join(equations))
            else:
                failures.append(failed(result, "verify returned False"))
        if not passed:
            raise NothingValidError(
                "no configuration is valid: verify returned False for each that ran"
            )
        if len(passed) == sum("__error__" not in result for result in standing.results):
            return standing
        (sifted,) = session.tune(space.narrowed([" or ".join(passed)]), Search("exhaustive", []))
        return dataclasses.replace(sifted, results=sifted.results + failures)
