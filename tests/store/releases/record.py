#!/usr/bin/env python3
"""Stores a small file of each format that a release writes, for tests/store/releases_test.py.

Run it once for each release, after `./dev test` has built it, and commit the folder that it makes:

    unshare --map-root-user --uts tests/store/releases/record.py build

The namespace lets it give the host a neutral name. Never edit a release's folder or a file in
inputs/: when a format is added, add a command below, and a new input if it needs one.
"""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import BinaryIO

HERE = Path(__file__).resolve().parent

# Each is stored finished, and in killed/ as an empty snapshot whose journal holds it all.
TUNINGS = {
    "plain.h5": "tune scale.json --strategy exhaustive",
    "sizes.h5": "tune scale.json --size 64,1024,16384,262144 --set style=right",
    "night.h5": "bench suite.json --budget 2 --heats 3",
}
# Likewise, on a mock card with a power sensor.
METERED = (
    "tune scale.json --set style=right --set group=64,256 --devices 0 --counters"
    " --metric 'GB/s=8*n/time_ms/1e6' --objective energy --limit 'time_ms<=1000'"
)
OTHERS = (
    "devices --probe --devices cpu -o probe.h5",
    "run shift.imcl --size 64x64 --cpu-parts 1,1 --split equal -o split.h5",
    "import launches.csv plain.h5 -o imported.h5",
    "train workloads.csv -o portability.model.h5",
    "train launches.csv --two-stage -o two_stage.model.h5",
    "train sizes.h5 --shapes -o shapes.model.h5",
    "export plain.h5 --format csv -o plain.csv",
    "export plain.h5 --format t4 -o plain.t4.json",
    "export sizes.h5 --format header -o tuned.h",
)
# What they print is stored in answers.json.
QUESTIONS = (
    *(
        f"best {data} --json"
        for data in (*TUNINGS, "metered.h5", "imported.h5", "plain.csv", "plain.t4.json")
    ),
    "predict portability.model.h5 workloads.csv --device slow --json",
    "predict two_stage.model.h5 launches.csv --size 3000 --json",
    "predict shapes.model.h5 scale.json --size 48,4096,1048576 --json",
)


def portune(command: str) -> str:
    words = ["portune", *shlex.split(command)]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def header_size(journal: bytes) -> int:
    return 36 + int.from_bytes(journal[20:28], "little")


def tune(name: str, command: str, environment: dict[str, str]) -> None:
    """A run replaces its journal at each snapshot, so this follows them all and joins them."""
    words = ["portune", *shlex.split(command), "-o", name]
    journals: dict[int, BinaryIO] = {}
    with subprocess.Popen(words, env=os.environ | environment) as process:
        while process.poll() is None:
            try:
                journal = Path(f"{name}.journal").open("rb")  # noqa: SIM115
                status = os.fstat(journal.fileno())
                if status.st_size > 0:
                    if not journals:
                        shutil.copy(name, "killed")
                    journals.setdefault(status.st_ino, journal)
            except FileNotFoundError:
                pass
            time.sleep(0.005)
    if process.returncode != 0:
        sys.exit(f"{shlex.join(words)} failed")
    first, *rest = (journal.read() for journal in journals.values())
    records = b"".join(journal[header_size(journal) :] for journal in rest)
    Path(f"killed/{name}.journal").write_bytes(first + records)


def mock_card(build: Path) -> dict[str, str]:
    return {
        "OCL_ICD_VENDORS": f"{build}/tests/devices/vendors",
        "LD_LIBRARY_PATH": f"{build}/tests/mock-nvml",
        "MOCK_PLATFORMS": "bus",
    }


def record(build: Path, scratch: Path) -> None:
    work = Path(shutil.copytree(HERE / "inputs", scratch / "work"))
    os.chdir(work)
    os.environ["PATH"] = f"{build}/bin{os.pathsep}{os.environ['PATH']}"
    os.environ["XDG_CACHE_HOME"] = str(scratch)
    Path("killed").mkdir()
    for name, command in TUNINGS.items():
        tune(name, command, {})
    tune("metered.h5", METERED, mock_card(build))
    shutil.rmtree(scratch / "portune", ignore_errors=True)
    for command in OTHERS:
        portune(command)
    shutil.copytree(scratch / "portune", "cache/portune")
    answers = (f"{json.dumps(q)}: {json.dumps(json.loads(portune(q)))}" for q in QUESTIONS)
    Path("answers.json").write_text("{\n" + ",\n".join(answers) + "\n}\n")
    Path("tunings.json").write_text(json.dumps(TUNINGS, indent=2) + "\n")
    inputs = shutil.ignore_patterns(*(path.name for path in (HERE / "inputs").iterdir()))
    shutil.copytree(work, HERE / portune("--version").split()[-1], ignore=inputs)


if __name__ == "__main__":
    socket.sethostname("node")
    with tempfile.TemporaryDirectory(prefix="portune-") as folder:
        record(Path(sys.argv[1]).resolve(), Path(folder))
