"""Starts `portune tune` in a folder of its own, and finds the processes and files that it makes."""

import contextlib
import csv
import functools
import io
import math
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import h5py  # type: ignore[import-untyped]

BUILD = Path(os.environ.get("PORTUNE_BUILD", Path(__file__).resolve().parents[2] / "build"))
PORTUNE = BUILD / "bin/portune"
FIXTURES = BUILD / "tests/resilience"
# Only a failing test waits this long, so it allows for a machine that is badly overloaded.
PATIENCE_S = 120

T = TypeVar("T")
# A point and its time.
Timing = tuple[int, float | None]


def wait_for(what: str, condition: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while (began := time.monotonic()) < deadline:
        if found := condition():
            return found
        # A look may start a program or read all of /proc, and must leave the cores to the job.
        time.sleep(max(0.02, 4 * (time.monotonic() - began)))
    raise AssertionError(f"gave up waiting for {what}")


def send(pid: int, number: signal.Signals) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def mpirun(ranks: int, *options: str) -> list[str]:
    return ["mpirun", "--oversubscribe", "-n", str(ranks), *options]


@functools.cache
def recovery_options() -> list[str]:
    """What lets a job outlive a rank under the Open MPI at hand."""
    version = subprocess.check_output(["mpirun", "--version"], text=True)
    return ["--enable-recovery"] if ") 4." in version else ["--with-ft", "ulfm"]


class Row(NamedTuple):
    point: int
    status: str
    final_round: int
    session: int
    host: str
    cores: str
    time_ms: float | None


def rows_of(run: h5py.File, problem: h5py.Group) -> Iterator[Row]:
    table = problem["results"]
    if len(table["status"]) == 0:
        return iter(())
    devices = table["device"][:]
    return map(
        Row,
        table["parameters/point"][:].tolist(),
        table["status"].asstr()[:],
        table["final_round"][:].tolist(),
        table["session"][:].tolist(),
        run["devices/host"].asstr()[:][devices],
        run["devices/cores"].asstr()[:][devices],
        [None if math.isnan(ms) else ms for ms in table["time_ms"][:].tolist()],
    )


@dataclass(frozen=True)
class Process:
    pid: int
    name: str
    rank: int | None


@dataclass
class Job:
    process: subprocess.Popen[bytes]
    log: Path

    def said(self) -> str:
        return self.log.read_text(errors="replace")

    def wait(self) -> int:
        try:
            return self.process.wait(PATIENCE_S)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"the job does not end:\n{self.said()}") from None

    def wait_for(self, what: str, condition: Callable[[], T | None]) -> T:
        """Fails at once if the job ends first."""

        def check() -> T | None:
            ended = self.process.poll() is not None
            found = condition()
            assert found or not ended, f"the job ended before {what}:\n{self.said()}"
            return found

        return wait_for(what, check)

    def wait_to_say(self, text: str) -> None:
        self.wait_for(f"it said '{text}'", lambda: text in self.said())


class Site:
    """A working folder, a $TMPDIR and the faults of faulty.cpp, for one run's jobs."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="resilience-"))
        self.work, self.tmp, self.faults = (self.folder / n for n in ("work", "tmp", "faults"))
        for folder in (self.work, self.tmp, self.faults):
            folder.mkdir()
        shutil.copy(FIXTURES / "faulty.so", self.work)
        self.output = self.work / "out/run.h5"
        self.output.parent.mkdir()
        self.jobs: list[Job] = []
        self.environment = os.environ | {
            "FAULTS": str(self.faults),
            "TMPDIR": str(self.tmp),
            "POCL_CACHE_DIR": str(BUILD / "tests/pocl-cache"),
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_btl": "self,vader",
            # A killed mpirun would leave these in /dev/shm.
            "OMPI_MCA_btl_vader_backing_directory": str(self.tmp),
        }

    def close(self) -> None:
        for process in self.processes():
            send(process.pid, signal.SIGKILL)
        self.wait_until_deserted()
        for job in self.jobs:
            job.wait()
        shutil.rmtree(self.folder)

    def start(self, *options: str, under: Sequence[str] = (), problem: str = "faulty.so") -> Job:
        return self.launch("tune", problem, "--strategy", "exhaustive", *options, under=under)

    def launch(self, command: str, subject: str, *options: str, under: Sequence[str] = ()) -> Job:
        words = [*under, str(PORTUNE), command, subject, "-o", str(self.output)]
        log = self.folder / f"job-{len(self.jobs)}.log"
        with log.open("w") as stream:
            process = subprocess.Popen(
                [*words, "--devices", "cpu", *options],
                cwd=self.work,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                start_new_session=True,
            )
        self.jobs.append(Job(process, log))
        return self.jobs[-1]

    def processes(self) -> list[Process]:
        """All that descend from this site's jobs, orphans included: they inherit its $FAULTS."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                entries = (folder / "environ").read_text(errors="replace").split("\0")
                variables = dict(entry.partition("=")[::2] for entry in entries)
                if variables.get("FAULTS") == str(self.faults):
                    rank = variables.get("OMPI_COMM_WORLD_RANK")
                    name = (folder / "comm").read_text().strip()
                    found.append(Process(int(folder.name), name, int(rank) if rank else None))
        return found

    def pid_of_rank(self, rank: int) -> int | None:
        return next((process.pid for process in self.processes() if process.rank == rank), None)

    def children(self) -> list[int]:
        return [p.pid for p in self.processes() if p.name.startswith("portune-exec")]

    def wait_until_deserted(self) -> None:
        wait_for("all processes to end", lambda: not self.processes())

    def leftovers(self) -> list[Path]:
        """Scratch folders, temporaries and journals."""
        beside = (path for path in self.output.parent.iterdir() if path != self.output)
        return [*self.tmp.glob("portune-*"), *beside]

    @contextlib.contextmanager
    def fault(self, name: str) -> Iterator[None]:
        (self.faults / name).touch()
        yield
        (self.faults / name).unlink()

    def held_ranks(self) -> list[int]:
        """The process ids of the ranks whose executors have reached a `hold` fault."""
        return [int(path.name.removeprefix("held-")) for path in self.faults.glob("held-*")]

    def wait_until_held(self, job: Job) -> int:
        return job.wait_for("the hold", self.held_ranks)[0]

    def read(self, *command: str) -> str:
        return subprocess.check_output([PORTUNE, *command, self.output], text=True)

    def journalled(self) -> set[Timing]:
        """The result that counts for each point, from the HDF5 file and the journal."""
        table = self.read("export", "--format", "csv") if self.output.exists() else ""
        return {
            (int(row["point"]), float(row["time_ms"]) if row["time_ms"] else None)
            for row in csv.DictReader(io.StringIO(table))
        }

    def rows(self) -> list[Row]:
        """The results of all versions of the problem, from the HDF5 file alone."""
        with h5py.File(self.output, "r") as run:
            return [row for problem in run["problems"].values() for row in rows_of(run, problem)]

    def searched(self) -> list[tuple[int, str]]:
        """The point and status of every result outside the finals, sorted."""
        return sorted((row.point, row.status) for row in self.rows() if row.final_round == 0)

    def lost(self, journalled: set[Timing]) -> set[Timing]:
        """Those of the results that the HDF5 file lacks."""
        return journalled - {(row.point, row.time_ms) for row in self.rows()}
