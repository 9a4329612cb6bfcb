"""A kernel with its arguments, written out as a T1 problem."""

import json
import re
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from portune.arguments import DEFAULT_ATOL, ArgumentWriter, read_arguments, read_symbols
from portune.checks import Check
from portune.errors import UnsupportedError
from portune.exploration import Parameters
from portune.geometry import Sizes, block_names, block_sizes, launch_keys, size_text
from portune.source import KernelSource, macros_for, read_source
from portune.space import Space


class Kernel:
    """What `tune_kernel` and `run_kernel` share. The arguments have their names there."""

    def __init__(
        self,
        kernel_name: str,
        kernel_source: KernelSource,
        problem_size: Sizes,
        arguments: Sequence[Any],
        parameters: Parameters,
        *,
        grid_divs: Sequence[Sizes | None],
        lang: str | None,
        smem_args: Mapping[str, Any] | None,
        cmem_args: Mapping[str, Any] | None,
        compiler_options: Sequence[str] | None,
        defines: Mapping[str, Any] | None,
        block_size_names: Sequence[str] | None,
    ) -> None:
        source = read_source(kernel_source, lang, parameters)
        names = block_names(block_size_names, parameters)
        sizes = block_sizes(names, parameters)
        self.name = re.sub(r"\W+", "_", kernel_name).strip("_")
        self.language = source.language
        self.group_items = " * ".join(sizes)
        self.arguments = read_arguments(
            arguments, source.declarations(kernel_name), cmem_args or ()
        )
        self._symbols = read_symbols(cmem_args or {})

        macros = "".join(
            f"#define {name} {size}\n"
            for name, size in zip(block_size_names or (), sizes, strict=False)
            if name != size
        )
        if defines is not None:
            macros += macros_for(defines, parameters)
        self._text = f"{macros}#line 1\n{source.text}" if macros else source.text
        suffix = ".cu" if self.language == "CUDA" else ".cl"
        self._keys = {
            "Language": self.language,
            "KernelName": kernel_name,
            "KernelFile": (source.path.stem if source.path else self.name) + suffix,
            "CompilerOptions": source.options(compiler_options),
            **launch_keys(problem_size, grid_divs, names, parameters),
        }
        for label, given in (("smem_args", smem_args), ("cmem_args", cmem_args)):
            if given and self.language != "CUDA":
                raise UnsupportedError(
                    f"{label} for OpenCL", "declare the memory __local, or pass it as an argument"
                )
        for key, size in (smem_args or {}).items():
            if key != "size":
                raise UnsupportedError(f"smem_args[{key!r}]", "give only 'size'")
            self._keys["SharedMemory"] = size_text("smem_args", size, parameters)

    @property
    def size_key(self) -> int:
        """Changes with the launch, the source, the arrays' shapes and the scalars."""
        sizes = [each.value.shape or each.value.tobytes() for each in self.arguments]
        return zlib.crc32(ascii((self._keys["GlobalSize"], self._text, sizes)).encode())

    def write(
        self,
        folder: Path,
        space: Space,
        checks: Mapping[str, Check],
        atol: float = DEFAULT_ATOL,
        **keys: object,
    ) -> Path:
        """Returns the T1 file, which has `keys` at its top level."""
        writer = ArgumentWriter(folder, space.parameters, atol)
        for argument in self.arguments:
            writer.add(argument, checks.get(argument.name))
        for symbol in self._symbols:
            writer.add(symbol, None)
        source = folder / self._keys["KernelFile"]
        source.write_text(self._text, encoding="utf-8", errors="surrogateescape")
        entries = {"Arguments": writer.arguments, "ReferenceArguments": writer.references}
        problem = {
            "ConfigurationSpace": space.t1(),
            **keys,
            "KernelSpecification": self._keys | entries,
        }
        path = folder / f"{self.name}.json"
        path.write_text(json.dumps(problem, indent=2) + "\n")
        return path
