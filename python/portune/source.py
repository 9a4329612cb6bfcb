"""The kernel's text, its language, its macros and its compiler options."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from portune.errors import UnsupportedError
from portune.exploration import Parameters
from portune.translation import source_of

KernelSource = str | os.PathLike[str] | Callable[[Any], str] | Sequence[str]

_LANGUAGES = {"opencl": "OpenCL"} | dict.fromkeys(("cuda", "cupy", "nvcuda", "pycuda"), "CUDA")
_OTHER_LANGUAGES = (
    "tune_kernel takes OpenCL and CUDA. Tune C, Fortran or HIP as a program, with `portune tune`"
)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_INCLUDE_OPTION = re.compile(r'(?<!\S)-I\s*("[^"]*"|\S+)')


@dataclass(frozen=True)
class Source:
    text: str
    language: str
    # The file that it came from, if any.
    path: Path | None

    def options(self, compiler_options: Sequence[str] | None) -> list[str]:
        """Includes are found from where the script runs, though the problem lies elsewhere."""
        if isinstance(compiler_options, str):
            compiler_options = [compiler_options]
        own = _INCLUDE_OPTION.sub(
            lambda match: _include(Path(match[1].strip('"'))), " ".join(compiler_options or ())
        )
        beside = [_include(self.path.parent)] if self.path else []
        return [*beside, _include(Path()), own]

    def declarations(self, kernel_name: str) -> list[str]:
        """Of the kernel's arguments. Empty unless they can be read without the preprocessor."""
        name = re.escape(kernel_name.partition("<")[0].rpartition("::")[2])
        lists = re.findall(rf"\bvoid\s+{name}\s*\(([^{{;]*)\)\s*\{{", _COMMENT.sub(" ", self.text))
        if len(lists) != 1 or re.search(r"[#(<]", lists[0]):
            return []
        return [declaration.strip() for declaration in lists[0].split(",")]


def read_source(source: KernelSource, lang: str | None, parameters: Parameters) -> Source:
    if isinstance(source, list | tuple):
        if len(source) != 1:
            raise UnsupportedError(
                "kernel_source as a list", "give the main file, whose #includes see the parameters"
            )
        source = source[0]
    path = None
    if callable(source):
        text = source_of("kernel_source", source, parameters)
    elif isinstance(source, str) and ("{" in source or "\n" in source):
        text = source
    elif isinstance(source, str | os.PathLike):
        path = Path(source)
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    else:
        raise TypeError("kernel_source must be a string, a path or a function")
    return Source(text, _language_of(text, lang), path)


def macros_for(defines: Mapping[str, Any], parameters: Parameters) -> str:
    """Lines that put `defines` in the place of the macros that portune makes of the parameters."""
    before, after = [], []
    kept: set[str] = set()
    for name, value in defines.items():
        label = f"defines[{name!r}]"
        if not name.isidentifier():
            raise ValueError(f"{label}: the name is not an identifier")
        if not callable(value):
            kept |= set(re.findall(r"\w+", str(value))) & parameters.keys()
        if name in parameters and value == name:
            continue
        # Under another name at first, since an #if below may still need a parameter of this name.
        before.append(source_of(label, _definition(f"PORTUNE_{name}", value), parameters))
        after.append(f"#undef {name}\n#define {name} PORTUNE_{name}")
    if redefined := [name for name in kept if defines.get(name, name) != name]:
        raise UnsupportedError(
            f"defines[{redefined[0]!r}]",
            "it replaces a parameter that a string among the defines reads. Make those functions",
        )
    removed = [f"#undef {name}" for name in parameters if name not in kept]
    return "\n".join([*before, *removed, *after, ""])


def _definition(name: str, value: object) -> Callable[[Any], str]:
    def line(values: Mapping[str, Any]) -> str:
        text = str(value(values) if callable(value) else value)
        return f"#define {name} {text}".replace("\n", "\\\n")

    return line


def _include(folder: Path) -> str:
    return f'-I"{folder.absolute()}"'


def _language_of(text: str, lang: str | None) -> str:
    if lang is not None:
        if lang.lower() not in _LANGUAGES:
            raise UnsupportedError(f"lang={lang!r}", _OTHER_LANGUAGES)
        return _LANGUAGES[lang.lower()]
    code = _COMMENT.sub(" ", text)
    if "__global__" in code:
        return "CUDA"
    if re.search(r"\b__kernel\b|\bkernel\s+(void|__attribute__)\b", code):
        return "OpenCL"
    raise UnsupportedError(
        "kernel_source with neither __kernel nor __global__ in it, and no lang,", _OTHER_LANGUAGES
    )
