#include "analysis/history.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/results/counter_columns.hpp"
#include "portune/random.hpp"

namespace portune::analysis {
namespace {

/// Hashes and compares a table's entries by their configurations.
class ByConfiguration {
 public:
  explicit ByConfiguration(const ParameterColumns& columns) : m_columns(&columns) {}

  std::size_t operator()(std::size_t index) const {
    std::uint64_t hash = 0;
    for (const ValueColumn& column : *m_columns) {
      hash = random_bits(hash, column.codes()[index]);
    }
    return hash;
  }

  bool operator()(std::size_t left, std::size_t right) const {
    return std::ranges::all_of(*m_columns, [&](const ValueColumn& column) {
      return column.codes()[left] == column.codes()[right];
    });
  }

 private:
  const ParameterColumns* m_columns;
};

/// `has_finals` tells for each session whether its rounds count as such.
std::vector<History> histories(const Run& run, ProblemId problem, ClassId device_class,
                               const std::vector<bool>& has_finals) {
  const ResultTable& table = run.results(problem);
  const ByConfiguration by_configuration(table.parameters);
  std::unordered_map<std::size_t, std::size_t, ByConfiguration, ByConfiguration> positions(
      table.row.size(), by_configuration, by_configuration);
  std::vector<History> found;
  for (std::size_t index = 0; index < table.row.size(); ++index) {
    if (run.class_of(table.device[index]) != device_class) {
      continue;
    }
    const Row row = table.row[index];
    const auto [position, is_new] = positions.try_emplace(index, found.size());
    History& history = is_new ? found.emplace_back() : found[position->second];
    if (table.final_round[index] > 0 && has_finals[table.session[index]]) {
      history.last_final = row;
      history.before_last_final = is_new ? std::nullopt : std::optional(history.current);
    } else {
      history.last_search = row;
    }
    if (is_new || table.status[index] == Status::wrong_result ||
        run.status(history.current) != Status::wrong_result) {
      history.current = row;
    }
  }
  return found;
}

std::vector<History> allowed(std::vector<History> all, const Run& run, ProblemId problem) {
  const auto latest = std::ranges::find(run.sessions().rbegin(), run.sessions().rend(), problem,
                                        &SessionRecord::problem);
  if (latest != run.sessions().rend()) {
    std::erase_if(all, [&](const History& history) {
      return std::ranges::binary_search(latest->excluded_rows, history.current);
    });
  }
  return all;
}

std::vector<History> histories(const Run& run, ProblemId problem, ClassId device_class) {
  return histories(run, problem, device_class, std::vector(run.sessions().size(), true));
}

}  // namespace

std::vector<History> allowed_histories(const Run& run, ProblemId problem, ClassId device_class) {
  return allowed(histories(run, problem, device_class), run, problem);
}

std::vector<History> allowed_histories(const Run& run, ProblemId problem, ClassId device_class,
                                       const Goal& goal) {
  const std::vector<bool> has_finals = sessions_ranking_like(run, problem, goal);
  return allowed(histories(run, problem, device_class, has_finals), run, problem);
}

CumulativeResults::CumulativeResults(const Run& run, ProblemId problem)
    : m_run(&run), m_counters(all_counters(run, problem)) {}

Measurement CumulativeResults::at(Row row) const {
  Measurement known = m_run->result(row).measurement;
  known.counters = counters_at(m_counters, m_run->index_in_table(row));
  return known;
}

std::vector<Row> current_rows(const Run& run, ProblemId problem, ClassId device_class) {
  const std::vector<History> all = histories(run, problem, device_class);
  std::vector<Row> rows(all.size());
  std::ranges::transform(all, rows.begin(), &History::current);
  return rows;
}

std::vector<Row> current_rows(const Run& run) {
  std::vector<Row> rows;
  for (const ProblemId problem : current_versions(run)) {
    for (const ClassId device_class : classes_of(run, problem)) {
      const std::vector<Row> of_class = current_rows(run, problem, device_class);
      rows.insert(rows.end(), of_class.begin(), of_class.end());
    }
  }
  return rows;
}

}  // namespace portune::analysis
