"""Finds and runs the program."""

import ctypes
import json
import os
import select
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from portune.errors import PortuneError
from portune.referee import Referee

NO_VALID_RESULT = 1

_RANK_VARIABLES = ("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK")
_MPI_PREFIXES = ("OMPI_", "PMIX_", "PMI_", "PRTE_")
_PR_SET_PDEATHSIG = 1
# Begins the line on which the program says why it gives up.
_COMPLAINT = "portune: "
# The program's advice is for a problem file, which a script cannot edit.
_REINTERPRETING = (
    'if that is meant, add "Reinterpret": true',
    "convert it with .astype(), or pass .view() of it if the kernel is meant to reinterpret it",
)


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str
    messages: str

    def json(self) -> dict[str, Any]:
        return dict(json.loads(self.output))

    def failure(self, summary: str) -> PortuneError:
        """With the program's own complaint if it made one, and else with all that it said."""
        _, prefix, complaint = f"\n{self.messages}".partition(f"\n{_COMPLAINT}")
        message = (complaint if prefix else self.messages).replace(*_REINTERPRETING)
        return PortuneError(f"{summary}:\n{message}".rstrip())


def read_launcher(given: str | Sequence[str] | None) -> list[str]:
    words = os.environ.get("PORTUNE_LAUNCHER", "") if given is None else given
    return shlex.split(words) if isinstance(words, str) else [str(word) for word in words]


def own_rank() -> int | None:
    """If a launcher started this script."""
    return next((int(os.environ[name]) for name in _RANK_VARIABLES if name in os.environ), None)


def run(
    *arguments: object,
    launcher: Sequence[str] = (),
    show: bool = False,
    tolerate: int = 0,
    referee: Referee | None = None,
) -> Outcome:
    """Raises for any exit status but 0 and `tolerate`.

    With `show`, progress is passed on. A complaint is not, since the exception carries it.
    """
    command = [*launcher, _find_program(), *map(str, arguments)]
    if launcher and not shutil.which(launcher[0]):
        raise PortuneError(f"cannot find the launcher {launcher[0]!r}")
    messages = []
    with tempfile.TemporaryFile() as output:
        # In a group of its own, it hears of Ctrl-C just once. Told twice, mpirun kills its ranks.
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            env=_environment(),
            process_group=0,
            preexec_fn=_stopping_with_parent(),
        ) as child:
            try:
                assert child.stderr
                chunks = _chunks(child.stderr.fileno(), referee)
                for line in _lines(chunks):
                    messages.append(line)
                    show = show and not line.startswith(_COMPLAINT)
                    if show:
                        sys.stderr.write(line)
                child.wait()
            except BaseException:
                child.terminate()
                child.communicate()
                raise
        output.seek(0)
        outcome = Outcome(
            child.returncode, output.read().decode(errors="replace"), "".join(messages)
        )
    if outcome.status not in (0, tolerate):
        raise outcome.failure(f"`portune {arguments[0]}` ended with status {outcome.status}")
    return outcome


def _chunks(stream: int, referee: Referee | None) -> Iterator[bytes]:
    """Serves the referee in between, so that `verify` runs in the script's own thread."""
    while True:
        if referee and stream not in select.select([stream, referee.fileno()], [], [])[0]:
            referee.serve()
        elif chunk := os.read(stream, 1 << 16):
            yield chunk
        else:
            return


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from (line.decode(errors="replace") + "\n" for line in lines)
    yield rest.decode(errors="replace")


def _find_program() -> str:
    named = os.environ.get("PORTUNE_PROGRAM")
    found = shutil.which(named or "portune")
    if found:
        return os.path.abspath(found)  # noqa: PTH100 - other ranks may start in other folders
    if named:
        raise PortuneError(f"PORTUNE_PROGRAM is {named!r}, which is not a program")
    raise PortuneError(
        "cannot find the program `portune`, which pip does not install. Install or build it "
        "(docs/installing.md), then put its folder on PATH or set PORTUNE_PROGRAM to it"
    )


def _environment() -> dict[str, str]:
    """A child of a rank would otherwise take itself for that rank, and wait for the others."""
    inherited = _MPI_PREFIXES if own_rank() is not None else ()
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(inherited) or name.startswith("OMPI_ALLOW_RUN_AS_ROOT")
    }


def _stopping_with_parent() -> Callable[[], object]:
    """For the child to call, so that it saves its results and ends if the script is killed."""
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
