"""Runs clang-tidy on many files at a time.

Most of its time goes to the system headers, which it examines again for every translation unit.
So the files of one top-level folder are included into as few units as their private names allow.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ERROR = re.compile(r"^(?=(/[^:\n]+):\d+:\d+: (?:fatal )?error: )", re.MULTILINE)


def preprocessor_flags(build: Path) -> list[str]:
    """The include folders and macros of all targets, which serve files outside the build too."""
    flags: dict[str, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        for word in shlex.split(entry["command"].replace("-isystem ", "-isystem")):
            if word.startswith(("-D", "-I", "-isystem")):
                flags.setdefault(word.partition("=")[0], word)
    return list(flags.values())


def errors_in(output: str) -> Iterator[tuple[Path, str]]:
    """Each error's file, and its text with the notes that follow it."""
    pieces = ERROR.split(output)[1:]
    return zip(map(Path, pieces[::2]), pieces[1::2], strict=True)


@dataclass(frozen=True)
class Linter:
    llvm_version: str
    build: Path
    flags: list[str]

    def run_on_unit(self, tool: list[str], files: list[Path], *, after: str) -> tuple[int, str]:
        # Inside the checkout, where clang-tidy finds its configuration.
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=self.build) as unit:
            unit.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
            unit.flush()
            command = [*tool, unit.name, after, "-std=c++20", "-w", "-ferror-limit=0", *self.flags]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout or done.stderr

    def clashing(self, files: list[Path]) -> list[Path]:
        """Files to take out of a unit that does not compile."""
        if len(files) == 1:
            return []
        status, output = self.run_on_unit(
            [f"clang++-{self.llvm_version}"], files, after="-fsyntax-only"
        )
        if status == 0:
            return []
        blamed = {file for file, _ in errors_in(output)}
        return [file for file in files[1:] if file in blamed] or files[len(files) // 2 :]

    def units(self, files: list[Path]) -> list[list[Path]]:
        kept = files
        while clashing := self.clashing(kept):
            if clashing == files[1:]:
                # They all define one name, as workloads do, so trying again would be in vain.
                return [[file] for file in files]
            kept = [file for file in kept if file not in clashing]
        rest = [file for file in files if file not in kept]
        return [kept, *self.units(rest)] if rest else [kept]

    def findings(self, files: list[Path]) -> list[tuple[Path, str]]:
        status, output = self.run_on_unit(
            [f"clang-tidy-{self.llvm_version}", "--quiet"], files, after="--"
        )
        found = list(errors_in(output))
        if status != 0 and not found:
            sys.exit(f"clang-tidy failed on the unit that begins with {files[0]}:\n{output}")
        return found


def by_folder(files: list[Path]) -> list[list[Path]]:
    """The largest folder comes first, so that it does not finish alone."""
    folders = defaultdict(list)
    for file in sorted(files, key=lambda file: (file.suffix == ".cpp", file)):
        folders[file.relative_to(ROOT).parts[0]].append(file)
    return sorted(folders.values(), key=len, reverse=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm-version", required=True)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    files = [file.resolve() for file in arguments.files]
    build = arguments.build.resolve()
    linter = Linter(arguments.llvm_version, build, preprocessor_flags(build))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        units = [unit for folder in pool.map(linter.units, by_folder(files)) for unit in folder]
        units.sort(key=len, reverse=True)
        reports = {
            text.partition("\n")[0]: text
            for findings in pool.map(linter.findings, units)
            for file, text in findings
            if file in files or "[clang-diagnostic-" in text
        }
    print(*(reports[heading] for heading in sorted(reports)), sep="", end="")
    print(f"clang-tidy: {len(reports)} findings in {len(files)} files, as {len(units)} units")
    return 1 if reports else 0


if __name__ == "__main__":
    sys.exit(main())
