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
  const ResultTable& table = run.results(run.problem(row));
  const std::size_t own = run.index_in_table(row);
  std::vector<Row> heats;
  for (std::size_t index = 0; index < table.row.size(); ++index) {
    const auto agrees = [&](const ValueColumn& column) {
      return column.codes()[index] == column.codes()[own];
    };
    if (table.final_round[index] > 0 && table.status[index] == Status::ok &&
        run.class_of(table.device[index]) == device_class &&
        std::ranges::all_of(table.parameters, agrees) && is_heat(run, table.row[index])) {
      heats.push_back(table.row[index]);
    }
  }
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
