"""Runs one configuration once, for its outputs."""

from pathlib import Path
from typing import Any

from portune import program
from portune.arguments import Argument
from portune.checks import ElementWise
from portune.devices import Devices
from portune.problem import Kernel
from portune.space import Space


class Runner:
    """Keeps its files in `folder`."""

    def __init__(self, kernel: Kernel, folder: Path, devices: Devices) -> None:
        self._devices = devices
        self._arguments = kernel.arguments
        self._outputs = folder / "outputs"
        # `portune run` writes the outputs that it could check.
        checks = {each.name: ElementWise() for each in kernel.arguments if each.is_writable}
        self._problem = kernel.write(folder, checks)

    def outputs(self, space: Space) -> list[Any]:
        """Every argument as the kernel leaves it. The space has one configuration."""
        self._problem.write(space)
        flags = ("--no-verify", "--outputs", self._outputs, *self._devices.flags)
        program.run("run", self._problem.path, *flags)
        return [self._contents(argument) for argument in self._arguments]

    def _contents(self, argument: Argument) -> object:
        if argument.is_writable:
            return argument.read(self._outputs / f"{argument.name}.bin")
        return argument.value[()] if argument.memory == "Scalar" else argument.value.copy("K")
