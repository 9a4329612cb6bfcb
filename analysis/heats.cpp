#include "analysis/heats.hpp"

#include <algorithm>
#include <iterator>

namespace portune::analysis {

bool is_heat(const Run& run, Row row) {
  return run.final_round(row) > 0 &&
         (run.sessions()[run.session(row)].strategy == heat_strategy || is_recheck(run, row));
}

bool is_recheck(const Run& run, Row row) {
  return run.sessions()[run.session(row)].strategy == recheck_strategy;
}

std::vector<Row> heats_like(const Run& run, Row row) {
  const ClassId device_class = run.class_of(run.device(row));
  const Values configuration = run.configuration(row);
  std::vector<Row> heats;
  std::ranges::copy_if(run.results(run.problem(row)).row, std::back_inserter(heats),
                       [&](Row other) {
                         return is_heat(run, other) && run.status(other) == Status::ok &&
                                run.class_of(run.device(other)) == device_class &&
                                run.configuration(other) == configuration;
                       });
  return heats;
}

std::optional<Row> median_heat(const Run& run, Row row) {
  std::vector<Row> heats = heats_like(run, row);
  if (heats.empty()) {
    return std::nullopt;
  }
  std::ranges::stable_sort(heats, {}, [&](Row heat) { return run.time_ms(heat); });
  return heats[(heats.size() - 1) / 2];
}

}  // namespace portune::analysis
