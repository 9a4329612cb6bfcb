"""A script's own `verify`, which judges outputs for `portune tune --referee` as they come."""

import contextlib
import inspect
import socket
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from portune.arguments import Argument
from portune.checks import Check
from portune.errors import UnsupportedError
from portune.fingerprint import fingerprint


class Referee(contextlib.ExitStack):
    """Listens until it is closed."""

    def __init__(
        self,
        verify: Callable[..., Any],
        arguments: Sequence[Argument],
        answer: Sequence[Any] | None,
        atol: float,
    ) -> None:
        super().__init__()
        if any(isinstance(entry, Check) for entry in answer or ()):
            raise UnsupportedError("verify beside portune's own checks in answer", "choose one")
        self._verify = verify
        self._arguments = arguments
        self._answer = answer
        self._options = {"atol": atol} if "atol" in inspect.signature(verify).parameters else {}
        # The program reuses results only under a socket of the same name.
        name = fingerprint(verify, answer, atol)
        self.path = Path(self.enter_context(tempfile.TemporaryDirectory()), name)
        self._listener = self.enter_context(socket.socket(socket.AF_UNIX))
        self._listener.bind(str(self.path))
        self._listener.listen()

    def fileno(self) -> int:
        return self._listener.fileno()

    def serve(self) -> None:
        """Answers one request."""
        # If `verify` raises, this stays open until the program has stopped, so nothing is blamed.
        connection = self.enter_context(self._listener.accept()[0])
        sizes = [each.value.nbytes if each.is_writable else 0 for each in self._arguments]
        with connection.makefile("rb") as stream:
            sent = [stream.read(size) for size in sizes]
        # An executor may be killed at any point, and the program then tries again.
        if list(map(len, sent)) == sizes:
            is_right = self._accepts(list(map(Argument.after_run, self._arguments, sent)))
            with contextlib.suppress(BrokenPipeError):
                connection.sendall(b"ok\n" if is_right else b"verify returned False\n")
        connection.close()

    def _accepts(self, outputs: list[Any]) -> bool:
        expected = None
        if self._answer is not None:
            expected = [None if entry is None else np.array(entry) for entry in self._answer]
            outputs = [
                None if entry is None else output
                for entry, output in zip(expected, outputs, strict=True)
            ]
        return bool(self._verify(expected, outputs, **self._options))
