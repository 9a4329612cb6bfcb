#include "cli/output/count_summary.hpp"

#include <fmt/core.h>

namespace portune::cli {

Exit summarise(const orchestrator::CountingOutcome& outcome, const std::filesystem::path& output,
               bool json) {
  const auto [before, counted, failed, left] = outcome;
  if (json) {
    fmt::print(R"({{"counted_before": {}, "counted": {}, "failed": {}, "left": {}}})"
               "\n",
               before, counted, failed, left);
  } else {
    fmt::print("{} holds the counts of {} of {} valid configurations; {} new\n", output.string(),
               before + counted, before + counted + failed + left, counted);
  }
  return before + counted > 0 ? Exit::done : Exit::no_valid_result;
}

}  // namespace portune::cli
