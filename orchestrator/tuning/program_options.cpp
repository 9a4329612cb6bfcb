#include "orchestrator/tuning/program_options.hpp"

#include <fmt/core.h>

#include <array>
#include <tuple>

#include "core/error.hpp"

namespace portune::orchestrator {

void refuse_kernel_options(const TuneOptions& options, const TuningPlan& plan) {
  constexpr const char* advice = "; it can print numbers of its own, for its Counters to read";
  const std::array<std::tuple<bool, const char*, const char*>, 5> requests = {{
      {options.prune, "--prune", ""},
      {options.measuring.cold_cache, "--cold-cache", ""},
      {!options.measuring.referee.empty(), "--referee", ""},
      {options.measuring.counters, "--counters", advice},
      {plan.search.needs_meter(), "measuring energy", advice},
  }};
  for (const auto& [is_made, subject, hint] : requests) {
    if (is_made) {
      throw InputError(
          fmt::format("{} is for kernels, and {} is a program{}", subject, options.problem, hint));
    }
  }
}

}  // namespace portune::orchestrator
