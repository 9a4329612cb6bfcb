// What `tune` does when `--size` stands for many sizes, or parameters define the problem.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "orchestrator/tuning/tune_sizes.hpp"
#include "worker/problem_request.hpp"

namespace portune::cli {

class ManySizesArguments {
 public:
  void declare(Arguments& arguments);

  /// Nothing if the request is for one size and variant. Throws InputError if it is and a flag
  /// needs many, and for any size that the problem refuses.
  [[nodiscard]] std::optional<orchestrator::ManySizes> sizes_of(
      const worker::ProblemRequest& request, const orchestrator::TuneOptions& options) const;

 private:
  std::optional<std::uint64_t> m_draws;
  std::optional<std::string> m_filter;
  std::optional<std::uint64_t> m_explored;
};

/// Tunes, with a line for each size on standard error, and prints the winners.
[[nodiscard]] Exit tune_many_sizes(const orchestrator::TuneOptions& options,
                                   const orchestrator::ManySizes& sizes,
                                   orchestrator::Cluster& cluster, const Stopwatch& since_start,
                                   bool json);

}  // namespace portune::cli
