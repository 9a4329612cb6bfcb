"""Strategies and budgets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from portune.errors import UnsupportedError

# By Kernel Tuner's name: portune's, and where Kernel Tuner stops without max_fevals.
_STRATEGIES: dict[str, tuple[str, int | None]] = {
    "brute_force": ("exhaustive", None),
    "random_sample": ("random", None),
    "simulated_annealing": ("annealing", None),
    "dual_annealing": ("annealing", None),
    "genetic_algorithm": ("genetic", 2340),
    "firefly_algorithm": ("firefly", 2000),
    "bayes_opt": ("bayes-gp", 100),
}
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
        raise UnsupportedError(
            f"strategy={strategy!r}",
            f"use portune's own, 'auto', or one of {', '.join(_STRATEGIES)}",
        )
    name, usual_count = _STRATEGIES.get(strategy, (strategy, None))
    options = dict(strategy_options or {})
    count = options.pop("max_fevals", usual_count)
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
        name,
        [
            {"Type": kind, "BudgetValue": float(limit)}
            for kind, limit in limits.items()
            if limit is not None
        ],
    )
