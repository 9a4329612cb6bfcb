// The flags of `tune` for when `--size` stands for many sizes, or parameters define the problem.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/arguments/arguments.hpp"
#include "orchestrator/tuning/tune_sizes.hpp"
#include "worker/problems/problem_request.hpp"

namespace portune::cli {

class ManySizesArguments {
 public:
  /// Under a heading of their own.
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

}  // namespace portune::cli
