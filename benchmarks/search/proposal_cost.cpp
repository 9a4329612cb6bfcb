// proposal_cost [RESULTS]: what each strategy's proposals cost in CPU time, once it has so many
// results (default 5,000) in a space of a billion points.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "benchmarks/program.hpp"
#include "benchmarks/synthetic.hpp"
#include "core/support/cpu_time.hpp"
#include "orchestrator/scheduler/search.hpp"

namespace portune::orchestrator {
namespace {

void evaluate(Search& search, const Space& space, PointIndex point) {
  double time_ms = 1 + random_unit(0, point);
  for (const std::size_t position : space.positions_at(point)) {
    time_ms += std::abs(static_cast<double>(position) - 3);
  }
  search.record(space.at(point), 0, time_ms);
}

/// The earlier results come at once, as on resuming, so the first proposal finds nothing prepared.
void measure(const std::string& strategy, std::uint64_t results) {
  constexpr std::uint64_t proposals = 500;
  const Space space(benchmarks::synthetic_space());
  Search search(space, {.strategy = strategy, .budget = results + proposals});
  for (std::uint64_t i = 0; i < results; ++i) {
    evaluate(search, space, random_bits(1, i) % space.size());
  }
  double total_ms = 0;
  double longest_ms = 0;
  for (std::uint64_t i = 0; i < proposals; ++i) {
    const Seconds start = cpu_time();
    const PointIndex point = search.next(1).value();
    const double taken_ms = Milliseconds(cpu_time() - start).count();
    total_ms += taken_ms;
    longest_ms = std::max(longest_ms, taken_ms);
    evaluate(search, space, point);
  }
  fmt::print("{:<18} mean {:6.3f} ms, longest {:5.1f} ms\n", strategy, total_ms / proposals,
             longest_ms);
}

}  // namespace
}  // namespace portune::orchestrator

int main(int argc, char** argv) {
  using namespace portune;
  return benchmarks::run_main(argc, argv, [](const std::vector<std::string>& arguments) {
    for (const std::string& strategy : orchestrator::strategy_names()) {
      orchestrator::measure(strategy, benchmarks::count_argument(arguments, 0, 5000));
    }
  });
}
