"""Tunes CLBlast's three GEMM kernels over the values that its own tuners offer.

Those tuners sample at random and compile one configuration at a time. This compiles on all cores
and then breeds from the best, so that CLBlast gets more out of the same time.
"""

import json
import math
import multiprocessing
import os
import random
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from clblast import Clblast, Parameters, Shape

WIDTHS = [1, 2, 4, 8]
# A kernel's first configurations are drawn from those that suit a CPU.
OPENERS = 8


@dataclass
class Kernel:
    # What its own tuner times.
    shape: Shape
    values: dict[str, list[int]]


def each(names: str, values: list[int]) -> dict[str, list[int]]:
    return dict.fromkeys(names.split(), values)


KERNELS = {
    "local": Kernel(
        (1024, 1024, 1024),
        {"GEMMK": [0], "KWG": [16, 32], "KWI": [2], "KREG": [1]}
        | each("MWG NWG", [16, 32, 64, 128])
        | each("MDIMC NDIMC MDIMA NDIMB", [8, 16, 32])
        | each("VWM VWN", WIDTHS)
        | each("STRM STRN SA SB", [0, 1]),
    ),
    "registers": Kernel(
        (1024, 1024, 1024),
        {"KREG": [1, 2, 4, 8, 16]}
        | each("GEMMK KWG KWI", [1])
        | each("MWG NWG", [8, 16, 32, 64, 128])
        | each("MDIMC NDIMC MDIMA NDIMB", [2, 4, 8, 16, 32])
        | each("VWM VWN", WIDTHS)
        | each("STRM STRN SA SB", [0]),
    ),
    "direct": Kernel(
        (256, 256, 256),
        {"WGD": [8, 16, 32, 64], "KWID": [2, 8, 16]}
        | each("MDIMCD NDIMCD MDIMAD NDIMBD", [8, 16, 32])
        | each("VWMD VWND", WIDTHS)
        | each("PADA PADB", [0, 1]),
    ),
}


def is_legal(p: Parameters) -> bool:
    suffix = "D" if "WGD" in p else ""
    items = p["MDIMC" + suffix] * p["NDIMC" + suffix]
    for axis, loader in [("M", "MDIMA"), ("N", "NDIMB")]:
        tile = p.get("WGD") or p[axis + "WG"]
        computing, loading = p[f"{axis}DIMC{suffix}"], p[loader + suffix]
        if tile % (max(computing, loading) * p[f"VW{axis}{suffix}"]):
            return False
        if p.get("GEMMK") == 1:
            # In version 1.5, this kernel goes out of bounds unless its tile is square.
            if computing != loading or p["KREG"] % p["VWN"] or p["MWG"] != p["NWG"]:
                return False
        elif (p.get("WGD") or p["KWG"]) % (items // loading):
            return False
    return not suffix or p["WGD"] % p["KWID"] == 0


def suits_a_cpu(p: Parameters) -> bool:
    """The widest vectors, and about as many sums for each item as there are registers."""
    if "WGD" in p:
        return p["VWMD"] >= 4
    sums = p["MWG"] // p["MDIMC"] * p["NWG"] // p["NDIMC"]
    return p["VWM"] == 8 and 64 <= sums <= 256 and p["KREG"] <= 4


def time_here(parameters: Parameters, shapes: list[Shape], seconds: float) -> list[float]:
    clblast = Clblast()
    clblast.use(parameters)
    return [clblast.time_ms(shape, seconds) for shape in shapes]


def time_apart(parameters: Parameters, shapes: list[Shape], seconds: float) -> list[float]:
    """In a process of its own, since some configurations crash. Those take infinitely long."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(time_here, parameters, shapes, seconds).result()
        except RuntimeError as error:
            print(f"CLBlast fails with {parameters}: {error}")
            return [math.inf] * len(shapes)


def build_side_by_side(batch: list[Parameters], shapes: list[Shape]) -> None:
    """Leaves in PoCL's cache the code that such shapes need."""
    with ThreadPoolExecutor(len(batch)) as pool:
        list(pool.map(lambda parameters: time_apart(parameters, shapes, 0), batch))


class Search:
    """Keeps its results in a file, and goes on from those that it finds there."""

    def __init__(self, log: Path) -> None:
        self.log = log
        stored = json.loads(log.read_text()) if log.exists() else {}
        self.seconds: float = stored.get("seconds", 0)
        self.results: list[tuple[str, Parameters, float]] = stored.get("results", [])
        self.random = random.Random(len(self.results))

    def ranking(self, kernel: str) -> list[Parameters]:
        ordered = sorted(self.results, key=lambda result: result[2])
        return [parameters for name, parameters, _ in ordered if name == kernel]

    def propose(self, kernel: str) -> Parameters:
        ranking, values = self.ranking(kernel), KERNELS[kernel].values
        while True:
            child = {name: self.random.choice(choices) for name, choices in values.items()}
            if len(ranking) >= OPENERS:
                parent = ranking[min(int(self.random.expovariate(1)), OPENERS - 1)]
                child = {n: child[n] if self.random.random() < 0.25 else parent[n] for n in child}
            elif not suits_a_cpu(child):
                continue
            if kernel == "registers":
                child |= {"MDIMA": child["MDIMC"], "NDIMB": child["NDIMC"]}
            if is_legal(child) and child not in ranking:
                return child

    def try_batch(self, kernel: str) -> None:
        batch = [self.propose(kernel) for _ in os.sched_getaffinity(0)]
        build_side_by_side(batch, [KERNELS[kernel].shape])
        for parameters in batch:
            (time_ms,) = time_apart(parameters, [KERNELS[kernel].shape], 0.1)
            self.results.append((kernel, parameters, time_ms))

    def run_until(self, total_seconds: float) -> None:
        while self.seconds < total_seconds:
            began = time.monotonic()
            self.try_batch(min(KERNELS, key=lambda kernel: len(self.ranking(kernel))))
            self.seconds += time.monotonic() - began
            self.log.write_text(json.dumps({"seconds": self.seconds, "results": self.results}))
