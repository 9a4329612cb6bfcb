"""Strategies and budgets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from portune.errors import UnsupportedError

# Where Kernel Tuner stops without max_fevals.
_USUAL_COUNTS = {"genetic_algorithm": 2340, "firefly_algorithm": 2000, "bayes_opt": 100}
# The program takes Kernel Tuner's other names itself.
_NEAREST = {"brute_force": "exhaustive", "dual_annealing": "annealing"}
_LACKING = {
    "adaptive_tabu_greywolf", "basinhopping", "diff_evo", "greedy_ils", "greedy_mls", "hybrid_vndx",
    "minimize", "mls", "nsga2", "nsga3", "ordered_greedy_mls", "pso", "pyatf_strategies", "skopt",
}  # fmt: skip
_DEFAULT_FRACTION = 0.1


@dataclass(frozen=True)
class Search:
    strategy: str
    # T1's entries.
    budget: list[dict[str, Any]]


def read_search(strategy: object, strategy_options: Mapping[str, Any] | None) -> Search:
    strategy = strategy or "brute_force"
    if not isinstance(strategy, str) or strategy in _LACKING:
        raise UnsupportedError(f"strategy={strategy!r}", "portune has nothing like it; use 'auto'")
    options = dict(strategy_options or {})
    count = options.pop("max_fevals", _USUAL_COUNTS.get(strategy))
    seconds = options.pop("time_limit", None)
    fraction = options.pop("fraction", _DEFAULT_FRACTION) if strategy == "random_sample" else None
    if options:
        raise UnsupportedError(
            f"strategy_options[{next(iter(options))!r}]",
            "the strategies take only max_fevals and time_limit, and random_sample a fraction",
        )
    limits = {
        "ConfigurationCount": count,
        "ConfigurationFraction": fraction if count is None else None,
        "TuningDuration": seconds,
    }
    return Search(
        _NEAREST.get(strategy, strategy),
        [
            {"Type": kind, "BudgetValue": float(limit)}
            for kind, limit in limits.items()
            if limit is not None
        ],
    )
