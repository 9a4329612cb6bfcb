"""Where one call keeps its files."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from portune.errors import NothingValidError

PathLike = str | os.PathLike[str]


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
