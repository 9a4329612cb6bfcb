// What Kernel Tuner and KTT call their search strategies.
#pragma once

#include <array>
#include <string_view>

namespace portune {

struct ForeignStrategy {
  std::string_view theirs;
  /// The nearest.
  std::string_view ours;
  /// Whether that is the same method.
  bool is_exact = true;
};

/// KTT's names have capitals, and Kernel Tuner's have none.
inline constexpr std::array foreign_strategies = {
    ForeignStrategy{"Deterministic", "exhaustive"},
    ForeignStrategy{"brute_force", "exhaustive"},
    ForeignStrategy{"Random", "random"},
    ForeignStrategy{"random_sample", "random"},
    // A walk among neighbours that sometimes goes uphill.
    ForeignStrategy{"MCMC", "annealing", false},
    ForeignStrategy{"simulated_annealing", "annealing"},
    ForeignStrategy{"dual_annealing", "annealing", false},
    ForeignStrategy{"genetic_algorithm", "genetic"},
    ForeignStrategy{"firefly_algorithm", "firefly"},
    ForeignStrategy{"bayes_opt", "bayes-gp"},
};

/// Those, separated by blanks, to which none of ours is near.
inline constexpr std::string_view unmatched_strategies =
    "adaptive_tabu_greywolf basinhopping diff_evo greedy_ils greedy_mls hybrid_vndx minimize mls "
    "nsga2 nsga3 ordered_greedy_mls pso pyatf_strategies skopt ProfileBased";

}  // namespace portune
