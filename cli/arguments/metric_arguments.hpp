#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "core/metrics/definitions.hpp"
#include "core/metrics/stored_metrics.hpp"

namespace portune::cli {

inline void declare_metrics(Arguments& arguments, std::vector<std::string>& target) {
  arguments.option("--metric", "NAME=EXPR", target,
                   "A column worked out from times, counters, sizes, parameters and other metrics, "
                   "such as 'GFLOP/s=2*n/time_ms/1e6'");
}

/// `--metric`, for the commands that read recorded results.
class MetricArguments {
 public:
  void declare(Arguments& arguments) { declare_metrics(arguments, m_texts); }

  [[nodiscard]] bool any() const { return !m_texts.empty(); }

  /// As add_metrics.
  void add_to(std::span<Run* const> runs) const { add_metrics(runs, parse_metrics(m_texts)); }

  /// For a container of runs.
  void add_to_each(auto& runs) const {
    std::vector<Run*> all;
    all.reserve(runs.size());
    for (Run& run : runs) {
      all.push_back(&run);
    }
    add_to(all);
  }

  [[nodiscard]] Run added_to(Run run) const {
    add_to(std::vector{&run});
    return run;
  }

 private:
  std::vector<std::string> m_texts;
};

}  // namespace portune::cli
