"""One call's files, and its runs of `portune tune`."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from portune import program
from portune.checks import ADVICE_ON_CHECKS
from portune.devices import Devices
from portune.errors import NothingValidError
from portune.problem import ProblemFile
from portune.results import Standing, read_standings
from portune.search import Search
from portune.space import Space

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Session:
    problem: ProblemFile
    run: Path
    devices: Devices
    launcher: Sequence[str]
    flags: Sequence[str]
    quiet: bool

    def tune(self, space: Space, search: Search) -> list[Standing]:
        """Raises unless some device has a winner."""
        self.problem.write(space, Budget=search.budget)
        outcome = program.run(
            "tune",
            self.problem.path,
            f"--output={self.run}",
            f"--strategy={search.strategy}",
            *self.devices.flags,
            *self.flags,
            launcher=self.launcher,
            show=not self.quiet,
            tolerate=program.NO_VALID_RESULT,
        )
        # mpirun's own failures have that status too.
        if outcome.status and not outcome.output:
            raise outcome.failure("nothing could be tuned")
        summaries = program.run(
            "best",
            self.run,
            "--json",
            f"--problem={self.problem.path.stem}",
            tolerate=program.NO_VALID_RESULT,
        ).json()["standings"]
        standings = read_standings(self.run, summaries, self.devices, space)
        if not any(standing.winner for standing in standings):
            error = NothingValidError(
                f"no configuration is valid:\n{outcome.messages}{outcome.output}"
            )
            if any(summary["counts"]["wrong_result"] for summary in summaries):
                error.add_note(ADVICE_ON_CHECKS)
            raise error
        return standings


@contextlib.contextmanager
def workspace(
    name: str, folder: PathLike | None, cache: PathLike | None, is_shared: bool
) -> Iterator[tuple[Path, Path]]:
    """A folder for the problem, and the run's path. What was measured outlives any exception."""
    if folder is None:
        # A launcher may start the root on a host that has another /tmp.
        home = Path(tempfile.mkdtemp(prefix=f"{name}.portune-", dir="." if is_shared else None))
    else:
        home = Path(folder) / f"{name}.portune"
        home.mkdir(parents=True, exist_ok=True)
    home = home.absolute()
    run = _run_for(Path(cache).absolute()) if cache else home / f"{name}.h5"
    is_run_kept = False
    try:
        yield home, run
    except BaseException as error:
        is_run_kept = run.exists() and not isinstance(error, NothingValidError)
        if is_run_kept:
            error.add_note(f"The results so far are in {run}. Pass that as `cache` to go on.")
        raise
    finally:
        if folder is None and (cache or not is_run_kept):
            shutil.rmtree(home)
        elif folder is None:
            for data in home.rglob("*.bin"):
                data.unlink()


def _run_for(cache: Path) -> Path:
    run = cache.with_name(cache.name.removesuffix(".json").removesuffix(".h5") + ".h5")
    if run.with_suffix(".json").exists() and not run.exists():
        print(
            f"note: {run.with_suffix('.json')} is left alone, and all is measured anew into {run}",
            file=sys.stderr,
        )
    return run
