"""What `tune_kernel` tells the user when it has done."""

import warnings
from collections.abc import Collection, Mapping, Sequence

from portune.checks import ADVICE_ON_CHECKS
from portune.results import Result
from portune.util import get_config_string

_UNITS = {"time": "ms"}


def print_results(
    results: Sequence[Result], winners: Mapping[str, Result], keys: Collection[str], verbose: bool
) -> None:
    for result in results:
        line = get_config_string(result, keys, _UNITS)
        if "__error__" not in result:
            print(line)
        elif verbose:
            print(f"{line}, {result['status']}: {result['reason']}")
    for device, winner in winners.items():
        print(f"\nBest on {device}:\n{get_config_string(winner, keys, _UNITS)}")


def warn_of_wrong_results(results: Sequence[Result], is_answered: bool) -> None:
    """Kernel Tuner stops at the first, so a script may never look for them."""
    wrong = [result for result in results if result["status"] == "wrong_result"]
    advice = "" if is_answered else f". {ADVICE_ON_CHECKS}"
    if wrong:
        warnings.warn(
            f"{len(wrong)} of {len(results)} configurations gave a wrong result and cannot win, "
            f"as in: {wrong[0]['reason']}{advice}",
            stacklevel=3,
        )


def warn_of_unknown_names(
    block_size_names: Sequence[str] | None, parameters: Collection[str]
) -> None:
    if unknown := [name for name in block_size_names or () if name not in parameters]:
        warnings.warn(
            f"block_size_names has {', '.join(unknown)}, which tune_params lacks, "
            "so the group's size is not tuned there",
            stacklevel=3,
        )
