"""Runs clang-tidy on many files at a time.

Most of its time goes to the system headers, which it reads again for every translation unit.
So the files of one top-level folder are included into one unit, and those that their private names
keep out of it share as few further units as they can.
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
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ERROR = re.compile(r"^(?=(/[^:\n]+):\d+:\d+: (?:fatal )?error: )", re.MULTILINE)
COMPILE_ERROR = "[clang-diagnostic-"
NAMESPACE = re.compile(r"^namespace ([\w:]+) \{", re.MULTILINE)
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
# A name, and of a function also its first parameter's type, which tells most overloads apart.
DEFINITION = re.compile(
    r"^(?!namespace|template|using|static_assert)[\w[][^\n(={]*?"
    r"(?<![\w:])(\w+)(?: final)?(?:(\(\s*(?:const )?[\w:]*)|\{| [={:])",
    re.MULTILINE,
)
TYPE = re.compile(r"^(?:class|struct|enum class|using) (\w+) [={:f]", re.MULTILINE)
ENTRY_POINT = re.compile(r"\b(main|LLVMFuzzerTestOneInput|PORTUNE_WORKLOAD)\(")
FLAGS = ["-std=c++20", "-w", "-ferror-limit=0", "-fno-spell-checking"]
# Version 16 takes an infinite constant in a conditional for a narrowing to its own type.
OPTIONS_BY_VERSION = {"16": ["--checks=-bugprone-narrowing-conversions"]}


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


def outer_namespace(text: str) -> str:
    return "".join(NAMESPACE.findall(text)[:1])


def private_names(text: str) -> set[str]:
    """What a source defines in its unnamed namespaces, going by the text."""
    return {
        f"{outer_namespace(text)}::{name}{parameter}"
        for block in UNNAMED_NAMESPACE.findall(text)
        for name, parameter in DEFINITION.findall(block)
        if not name.isupper() and name != "operator"
    }


def claimed_names(file: Path) -> set[str]:
    """A header's types, or a source's entry point and private names."""
    text = file.read_text()
    if file.suffix == ".hpp":
        return {f"{outer_namespace(text)}::{name}" for name in TYPE.findall(text)}
    return set(ENTRY_POINT.findall(text)) | private_names(text)


@dataclass
class Unit:
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def units_of(files: list[Path]) -> list[list[Path]]:
    """Puts each file into the first unit that has none of its names, its folder's if it can."""
    folders: dict[str, Unit] = defaultdict(Unit)
    shared: list[Unit] = []
    for file in sorted(files, key=lambda file: (file.suffix == ".cpp", file)):
        names = claimed_names(file)
        choices = [folders[file.relative_to(ROOT).parts[0]], *shared]
        unit = next((unit for unit in choices if names.isdisjoint(unit.names)), None)
        if unit is None:
            shared.append(unit := Unit())
        unit.files.append(file)
        unit.names |= names
    return [unit.files for unit in [*folders.values(), *shared]]


@dataclass(frozen=True)
class Linter:
    llvm_version: str
    build: Path
    flags: list[str]

    def run_on_unit(self, files: list[Path]) -> list[tuple[Path, str]]:
        # Inside the checkout, where clang-tidy finds its configuration.
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=self.build) as unit:
            unit.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
            unit.flush()
            options = ["--quiet", *OPTIONS_BY_VERSION.get(self.llvm_version, [])]
            command = [f"clang-tidy-{self.llvm_version}", *options, unit.name, "--", *self.flags]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        found = list(errors_in(done.stdout))
        if done.returncode != 0 and not found:
            sys.exit(f"clang-tidy failed on the unit that begins with {files[0]}:\n{done.stderr}")
        return found

    def findings(self, files: list[Path]) -> list[tuple[Path, str]]:
        """Splits a unit that does not compile, for a clash that the text did not show."""
        found = self.run_on_unit(files)
        broken = "".join(text for _, text in found if COMPILE_ERROR in text)
        if not broken or len(files) == 1:
            return found
        print("clang-tidy: splitting a unit, for", broken.partition("\n")[0], flush=True)
        blamed = [file for file in files[1:] if file.suffix == ".cpp" and f"{file}:" in broken]
        apart = blamed or files[len(files) // 2 :]
        return self.findings([file for file in files if file not in apart]) + self.findings(apart)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm-version", required=True)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    files = [file.resolve() for file in arguments.files]
    build = arguments.build.resolve()
    linter = Linter(arguments.llvm_version, build, FLAGS + preprocessor_flags(build))
    # The largest comes first, so that it does not finish alone.
    units = sorted(units_of(files), key=len, reverse=True)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        reports = {
            text.partition("\n")[0]: text
            for findings in pool.map(linter.findings, units)
            for file, text in findings
            if file in files or COMPILE_ERROR in text
        }
    print(*(reports[heading] for heading in sorted(reports)), sep="", end="")
    print(f"clang-tidy: {len(reports)} findings in {len(files)} files, as {len(units)} units")
    return 1 if reports else 0


if __name__ == "__main__":
    sys.exit(main())
