#!/usr/bin/python3
"""Kills portune's processes at random moments, and checks that its runs lose nothing.

Needs a build with the tests, in build/ or $PORTUNE_BUILD.
"""

import argparse
import collections
import contextlib
import enum
import os
import random
import signal
import time
from collections.abc import Iterable

from jobs import Job, Site, Timing, mpirun, send

POINTS = 1000
# With two devices, a second rank has work to lose.
OPTIONS = (
    "--budget",
    str(POINTS),
    "--cpu-parts",
    "1,1" if len(os.sched_getaffinity(0)) > 1 else "1",
)


class Victim(enum.Enum):
    ROOT = "root"
    WORKER = "worker"
    CHILD = "child"
    MPIRUN = "mpirun"


class Soak:
    """One run, from its first job to its last."""

    def __init__(self, site: Site, chance: random.Random) -> None:
        self.site = site
        self.chance = chance
        self.journalled: set[Timing] = set()

    def kill(self, victim: Victim) -> bool:
        """Starts a job and kills part of it. False if the job finished first."""
        ranks = self.chance.randint(2 if victim is Victim.WORKER else 1, 3)
        job = self.site.start(*OPTIONS, under=mpirun(ranks))
        self.wait_for_a_moment(job)
        hit = self.strike(job, victim, ranks)
        if victim is Victim.CHILD and hit:
            # The job outlives a child, so it is stopped once it has had time to judge the death.
            self.wait_for_progress(job)
            job.process.terminate()
        status = job.wait()
        assert hit or status == 0, job.said()
        self.site.wait_until_deserted()
        self.journalled |= self.site.journalled()
        if self.site.output.exists():
            assert all(row.status == "ok" for row in self.site.rows()), "a sound point is blamed"
        return hit

    def is_exhausted(self) -> bool:
        return len({point for point, _ in self.journalled}) == POINTS

    def finish(self) -> None:
        ranks = self.chance.randint(0, 3)
        job = self.site.start(*OPTIONS, under=mpirun(ranks) if ranks else ())
        assert job.wait() == 0, job.said()
        self.site.wait_until_deserted()
        assert not self.site.lost(self.journalled), "a journalled result is lost"
        once_each = [(point, "ok") for point in range(POINTS)]
        assert self.site.searched() == once_each, "a point is missing, blamed or measured again"
        assert not self.site.leftovers(), self.site.leftovers()

    def wait_for_a_moment(self, job: Job) -> None:
        """Most moments fall among the measurements, however long the machine takes to start."""
        if self.chance.random() < 0.7:
            self.wait_for_progress(job)
        time.sleep(self.chance.uniform(0, 0.6))

    def wait_for_progress(self, job: Job) -> None:
        before = len(self.site.journalled())
        job.wait_for(
            "progress",
            lambda: job.process.poll() is not None or len(self.site.journalled()) > before,
        )

    def strike(self, job: Job, victim: Victim, ranks: int) -> bool:
        rank = self.chance.randrange(1, ranks) if victim is Victim.WORKER else 0
        position = self.chance.random()

        def find() -> int | None:
            if victim is Victim.CHILD:
                children = self.site.children()
                return children[int(position * len(children))] if children else None
            return job.process.pid if victim is Victim.MPIRUN else self.site.pid_of_rank(rank)

        while job.process.poll() is None:
            if pid := find():
                send(pid, signal.SIGKILL)
                return True
            time.sleep(0.01)
        return False


def soak(victims: Iterable[Victim], chance: random.Random) -> int:
    """Kills each in turn, in as many runs as that takes, and returns their number."""
    waiting = collections.deque(victims)
    runs = 0
    while waiting:
        with contextlib.closing(Site()) as site:
            run = Soak(site, chance)
            while waiting and not run.is_exhausted() and run.kill(waiting[0]):
                print(f"killed {waiting.popleft().value}; {len(waiting)} to go", flush=True)
            run.finish()
        runs += 1
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    runs = soak(chance.choices(list(Victim), k=arguments.kills), chance)
    print(f"{runs} runs survived {arguments.kills} kills")


if __name__ == "__main__":
    main()
