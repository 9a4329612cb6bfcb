#include "analysis/report/effects.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "analysis/numbers.hpp"

namespace portune::analysis::report {
namespace {

/// Interpolates between neighbours.
double quantile(std::span<const double> ascending, double share) {
  const double place = share * static_cast<double>(ascending.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(ascending[below], ascending[std::min(below + 1, ascending.size() - 1)],
                   place - std::floor(place));
}

/// Puts numbers of any type in order, and then the rest by their text.
std::tuple<bool, double, std::string> rank_of(const Value& value) {
  const double number = as_number(value).value_or(unmeasured);
  return {std::isnan(number), std::isnan(number) ? 0 : number, portune::to_text(value)};
}

}  // namespace

std::vector<Effect> effects(const Run& run, std::span<const Row> rows, std::size_t parameter) {
  if (rows.empty()) {
    return {};
  }
  const ValueColumn& column = run.results(run.problem(rows.front())).parameters.at(parameter);
  std::map<ValueColumn::Code, std::vector<double>> times_by_value;
  for (const Row row : rows) {
    if (const double time_ms = run.time_ms(row); time_ms > 0 && std::isfinite(time_ms)) {
      times_by_value[column.codes()[run.index_in_table(row)]].push_back(time_ms);
    }
  }
  std::vector<Effect> all;
  for (auto& [code, times] : times_by_value) {
    std::ranges::sort(times);
    all.push_back({.value = column.distinct()[code],
                   .count = times.size(),
                   .best_ms = times.front(),
                   .lower_quartile_ms = quantile(times, 0.25),
                   .median_ms = quantile(times, 0.5),
                   .upper_quartile_ms = quantile(times, 0.75)});
  }
  std::ranges::sort(all, {}, [](const Effect& effect) { return rank_of(effect.value); });
  return all;
}

}  // namespace portune::analysis::report
