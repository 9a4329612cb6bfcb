"""`tune_kernel` and `run_kernel`, with Kernel Tuner's arguments in its order."""

import contextlib
import dataclasses
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from portune import program
from portune.arguments import DEFAULT_ATOL, checks_for, unchecked
from portune.checks import ElementWise, are_answered
from portune.devices import choose_devices, split_device_flags
from portune.errors import PortuneError, UnsupportedError
from portune.geometry import Sizes
from portune.metrics import SIZE_KEY, Metrics, add_metrics, read_goal, read_metrics
from portune.printing import print_results, warn_of_unknown_names, warn_of_wrong_results
from portune.problem import Kernel
from portune.referee import Referee
from portune.results import Result, environment_of, parameters_in, read_standings
from portune.search import read_search
from portune.source import KernelSource
from portune.space import Restriction, read_space
from portune.workspace import PathLike, workspace

_DEFAULT_ITERATIONS = 7
_INSTEAD = {
    "texmem_args": "pass the data as an ordinary array",
    "compiler": "kernels are built by the device's driver, or by NVRTC",
    "log": "use verbose=True, or folder= to keep the problem and the run",
    "simulation_mode": "`portune replay CACHE` runs a strategy on recorded results",
    "parallel": "compiling is always parallel, and launcher='mpirun ...' adds devices",
    "observers": "flags=['--counters'] or ['--meter-all'] add counters or energy_j to each result",
}


def tune_kernel(
    kernel_name: str,
    kernel_source: KernelSource,
    problem_size: Sizes,
    arguments: Sequence[Any],
    tune_params: Mapping[str, Iterable[Any]],
    grid_div_x: Sizes | None = None,
    grid_div_y: Sizes | None = None,
    grid_div_z: Sizes | None = None,
    restrictions: Restriction | Iterable[Restriction] | None = None,
    answer: Sequence[Any] | None = None,
    atol: float = DEFAULT_ATOL,
    verify: Callable[..., Any] | None = None,
    verbose: bool = False,
    lang: str | None = None,
    device: int | str = 0,
    platform: int = 0,
    smem_args: Mapping[str, Any] | None = None,
    cmem_args: Mapping[str, Any] | None = None,
    texmem_args: None = None,
    compiler: None = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, Any] | None = None,
    log: None = None,
    iterations: int = _DEFAULT_ITERATIONS,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    strategy: str | None = None,
    strategy_options: Mapping[str, Any] | None = None,
    cache: PathLike | None = None,
    metrics: Metrics | None = None,
    simulation_mode: None = None,
    parallel: None = None,
    observers: None = None,
    objective: str | None = None,
    objective_higher_is_better: bool | None = None,
    objectives: Mapping[str, bool] | None = None,
    seed: int | None = None,
    *,
    launcher: str | Sequence[str] | None = None,
    flags: Sequence[str] = (),
    folder: PathLike | None = None,
) -> tuple[list[Result], dict[str, Any]]:
    """Finds the fastest correct configuration of an OpenCL or CUDA kernel.

    Returns a dict for each configuration that was tried, and one that describes the device and
    holds the winner as `best_config`. The arguments are Kernel Tuner's, with these added:

    launcher: what starts portune, such as "mpirun -n 4". The default is $PORTUNE_LAUNCHER.
    flags: further words for `portune tune`, such as ["--timeout", "5s"].
    folder: where to keep the problem's files, which are otherwise removed.

    Raises UnsupportedError for an argument that it cannot honour, and PortuneError if the program
    fails or finds nothing valid. docs/python.md has the details.
    """
    _refuse(
        texmem_args=texmem_args,
        compiler=compiler,
        log=log,
        simulation_mode=simulation_mode,
        parallel=parallel,
        observers=observers,
    )
    if program.own_rank():
        raise PortuneError(
            "tune_kernel was called on several ranks, whose timings would disturb each other. "
            "Start the script once, with PORTUNE_LAUNCHER='mpirun ...', or call it on rank 0 only"
        )
    if iterations != _DEFAULT_ITERATIONS:
        warnings.warn(
            "iterations has no effect: portune samples until a time is steady", stacklevel=2
        )
    search = read_search(strategy, strategy_options)
    space = read_space(tune_params, restrictions)
    metrics = read_metrics(metrics)
    kernel = Kernel(
        kernel_name,
        kernel_source,
        problem_size,
        arguments,
        space.parameters,
        grid_divs=(grid_div_x, grid_div_y, grid_div_z),
        lang=lang,
        smem_args=smem_args,
        cmem_args=cmem_args,
        compiler_options=compiler_options,
        defines=defines,
        block_size_names=block_size_names,
    )
    goal = read_goal(
        objective,
        objective_higher_is_better,
        objectives,
        metrics,
        space.parameters,
        kernel.size_key,
    )
    warn_of_unknown_names(block_size_names, space.parameters)
    launcher = program.read_launcher(launcher)
    selection, flags = split_device_flags(flags)
    devices = choose_devices(kernel.language, device, platform, launcher, selection)
    if verify and launcher:
        raise UnsupportedError(
            "verify with a launcher",
            "put portune.Sum, portune.Sorted or portune.ElementWise into answer instead",
        )
    checks = unchecked(kernel.arguments) if verify else checks_for(kernel.arguments, answer)
    # As in Kernel Tuner, groups that are too large for the device are no part of the space.
    fits = f"{kernel.group_items} <= {devices.most_group_items}"
    space = dataclasses.replace(space, conditions=[*space.conditions, fits])

    with contextlib.ExitStack() as stack:
        home, run = stack.enter_context(workspace(kernel.name, folder, cache, bool(launcher)))
        referee = verify and stack.enter_context(Referee(verify, kernel.arguments, answer, atol))
        constants = {SIZE_KEY: kernel.size_key}
        problem = kernel.write(
            home, space, checks, atol, Budget=search.budget, BenchmarkConfig=constants
        )
        tuning = program.run(
            "tune",
            problem,
            f"--output={run}",
            f"--strategy={search.strategy}",
            *([] if seed is None else [f"--seed={seed}"]),
            *([f"--referee={referee.path}"] if referee else []),
            *devices.flags,
            *goal.flags,
            *flags,
            launcher=launcher,
            show=not quiet,
            tolerate=program.NO_VALID_RESULT,
            referee=referee,
        )
        standings = read_standings(tuning, run, kernel.name, devices, space)
        results = [result for standing in standings for result in standing.results]
        add_metrics(results, metrics)
        if search.strategy == "exhaustive":
            results.sort(key=space.position)
        env = environment_of(standings, goal.name, goal.higher_is_better) | {
            "compiler_options": compiler_options,
            "problem_file": None if folder is None else str(problem),
            "run_file": str(run) if cache or folder is not None else None,
        }
    warn_of_wrong_results(results, bool(verify) or are_answered(checks.values()))
    if not quiet:
        print_results(results, env["best_configs"], [*space.parameters, "time", *metrics], verbose)
    return results, env


def run_kernel(
    kernel_name: str,
    kernel_source: KernelSource,
    problem_size: Sizes,
    arguments: Sequence[Any],
    params: Mapping[str, Any],
    grid_div_x: Sizes | None = None,
    grid_div_y: Sizes | None = None,
    grid_div_z: Sizes | None = None,
    lang: str | None = None,
    device: int | str = 0,
    platform: int = 0,
    smem_args: Mapping[str, Any] | None = None,
    cmem_args: Mapping[str, Any] | None = None,
    texmem_args: None = None,
    compiler: None = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, Any] | None = None,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    log: None = None,
) -> list[Any]:
    """Runs one configuration once, and returns a copy of every argument as the kernel left it.

    `params` may be a result of `tune_kernel`. Nothing is printed, whatever `quiet` says.
    """
    _refuse(texmem_args=texmem_args, compiler=compiler, log=log)
    space = read_space({name: [value] for name, value in parameters_in(params).items()})
    kernel = Kernel(
        kernel_name,
        kernel_source,
        problem_size,
        arguments,
        space.parameters,
        grid_divs=(grid_div_x, grid_div_y, grid_div_z),
        lang=lang,
        smem_args=smem_args,
        cmem_args=cmem_args,
        compiler_options=compiler_options,
        defines=defines,
        block_size_names=block_size_names,
    )
    devices = choose_devices(kernel.language, device, platform)
    # `portune run` writes the outputs that it could check.
    checks = dict.fromkeys(unchecked(kernel.arguments), ElementWise())
    with tempfile.TemporaryDirectory() as folder:
        problem, outputs = kernel.write(Path(folder), space, checks), Path(folder, "outputs")
        program.run("run", problem, "--no-verify", "--outputs", outputs, *devices.flags)
        written = {name: (outputs / f"{name}.bin").read_bytes() for name in checks}
    return [each.after_run(written.get(each.name, b"")) for each in kernel.arguments]


def _refuse(**given: object) -> None:
    for name, value in given.items():
        if value:
            raise UnsupportedError(name, _INSTEAD[name])
