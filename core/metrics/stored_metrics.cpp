#include "core/metrics/stored_metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/counters/launch_counter_names.hpp"
#include "core/error.hpp"
#include "core/metrics/definitions.hpp"
#include "core/metrics/names.hpp"
#include "core/results/counter_columns.hpp"
#include "core/results/session_terms.hpp"

namespace portune {
namespace {

/// The counters of any version, and those that are no misspelling though this run lacks them.
std::vector<std::string> measurable_in(const Run& run, std::string_view name) {
  std::set<std::string> counters{metric::end_to_end, metric::energy, metric::power};
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    if (run.problems()[problem].name != name) {
      continue;
    }
    for (const CounterColumn& column : all_counters(run, problem)) {
      counters.insert(column.name);
    }
  }
  if (counters.contains(std::string(counted::launches))) {
    for (const std::string_view counter : counted::where_told) {
      counters.emplace(counter);
    }
  }
  std::vector<std::string> names(metric::member_times.begin(), metric::member_times.end());
  names.insert(names.end(), counters.begin(), counters.end());
  return names;
}

/// For each problem's name.
std::map<std::string, SessionId> last_sessions_by_name(const Run& run) {
  std::map<std::string, SessionId> last;
  for (SessionId session = 0; session < run.sessions().size(); ++session) {
    last[run.problems()[run.sessions()[session].problem].name] = session;
  }
  return last;
}

/// Finds out which definitions suit which problems.
class MetricFitter {
 public:
  explicit MetricFitter(std::span<const MetricDefinition> definitions)
      : m_definitions(definitions) {}

  /// Those that suit the session's problem, and are news to it.
  std::vector<MetricDefinition> fit(const Run& run, SessionId session) {
    const ProblemId problem = run.sessions()[session].problem;
    const std::string& name = run.problems()[problem].name;
    const std::vector<MetricDefinition> stored = stored_definitions(run, name);
    std::vector<MetricDefinition> all = stored;
    redefine(all, m_definitions);
    const DerivedMetrics metrics = metrics_for(run, problem, std::move(all));
    const std::vector<std::string> measured = measurable_in(run, name);
    const std::vector<Row>& rows = run.results(problem).row;
    const Values example = rows.empty() ? Values() : run.configuration(rows.front());

    std::vector<MetricDefinition> news;
    for (const MetricDefinition& definition : m_definitions) {
      try {
        require_withdrawable(definition, stored);
        metrics.require_sound(definition.name, example);
        metrics.require_inputs(definition.name, measured);
      } catch (const InputError& error) {
        m_objections.try_emplace(definition.name, error.what());
        continue;
      }
      m_suited.insert(definition.name);
      if (std::ranges::count(stored, definition) == 0) {
        news.push_back(definition);
      }
    }
    return news;
  }

  void require_all_suited() const {
    for (const auto& [name, expression] : m_definitions) {
      if (!m_suited.contains(name)) {
        throw InputError(m_objections.contains(name) ? m_objections.at(name)
                                                     : "--metric: there are no results");
      }
    }
  }

 private:
  std::span<const MetricDefinition> m_definitions;
  std::set<std::string> m_suited;
  /// The first against each.
  std::map<std::string, std::string> m_objections;
};

std::vector<CounterColumn> metric_columns(const DerivedMetrics& metrics, const ResultTable& table,
                                          std::span<const CounterColumn> counters) {
  std::map<std::string, std::vector<double>> inputs;
  for (const std::string& name : metrics.inputs()) {
    inputs[name] = column_named(name, table, counters);
  }
  std::vector<CounterColumn> columns;
  for (const std::string& name : metrics.names()) {
    columns.push_back({name, "", derived_source, std::vector(table.row.size(), unmeasured)});
  }
  for (std::size_t index = 0; !columns.empty() && index < table.row.size(); ++index) {
    if (table.status[index] != Status::ok) {
      continue;
    }
    Figures figures;
    for (const auto& [name, values] : inputs) {
      if (std::isfinite(values[index])) {
        figures.emplace(name, values[index]);
      }
    }
    metrics.evaluate(configuration_at(table.parameters, index), figures);
    for (CounterColumn& column : columns) {
      if (const auto figure = figures.find(column.name); figure != figures.end()) {
        column.values[index] = figure->second;
      }
    }
  }
  return columns;
}

}  // namespace

std::vector<MetricDefinition> stored_definitions(const Run& run, std::string_view problem) {
  std::vector<MetricDefinition> definitions;
  for (const MetricsRecord& record : run.metrics()) {
    if (run.problems()[run.sessions()[record.session].problem].name == problem) {
      redefine(definitions, record.definitions);
    }
  }
  return definitions;
}

DerivedMetrics metrics_for(const Run& run, ProblemId problem,
                           std::vector<MetricDefinition> definitions) {
  if (definitions.empty()) {
    return {};
  }
  const auto latest = std::ranges::find(run.sessions().rbegin(), run.sessions().rend(), problem,
                                        &SessionRecord::problem);
  const std::optional<SessionTerms> terms =
      latest != run.sessions().rend() ? terms_of(*latest) : std::nullopt;
  return {std::move(definitions), run.problems()[problem],
          terms ? terms->space.constants : std::map<std::string, Value>()};
}

DerivedMetrics metrics_for(const Run& run, ProblemId problem) {
  return metrics_for(run, problem, stored_definitions(run, run.problems()[problem].name));
}

void add_metrics(std::span<Run* const> runs, std::span<const MetricDefinition> definitions) {
  if (definitions.empty()) {
    return;
  }
  MetricFitter fitter(definitions);
  std::vector<std::pair<Run*, MetricsRecord>> additions;
  for (Run* run : runs) {
    for (const auto& [name, session] : last_sessions_by_name(*run)) {
      additions.emplace_back(run, MetricsRecord{session, true, fitter.fit(*run, session)});
    }
  }
  fitter.require_all_suited();
  for (const auto& [run, record] : additions) {
    if (!record.definitions.empty()) {
      run->add(record);
    }
  }
}

std::vector<CounterColumn> counters_and_metrics(const Run& run, ProblemId problem) {
  const DerivedMetrics metrics = metrics_for(run, problem);
  std::vector<CounterColumn> columns = all_counters(run, problem);
  std::erase_if(columns, [&](const CounterColumn& column) { return metrics.defines(column.name); });
  std::ranges::move(metric_columns(metrics, run.results(problem), columns),
                    std::back_inserter(columns));
  return columns;
}

std::vector<double> column_named(std::string_view name, const ResultTable& table,
                                 std::span<const CounterColumn> columns) {
  const std::array times = {&table.time_ms, &table.wall_ms, &table.transfer_ms, &table.compile_ms,
                            &table.benchmark_ms};
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (name == metric::member_times.at(i)) {
      return *times.at(i);
    }
  }
  std::vector<double> values(table.row.size(), unmeasured);
  for (const CounterColumn& column : columns) {
    if (column.name == name) {
      std::ranges::transform(values, column.values, values.begin(), [](double first, double next) {
        return std::isnan(first) ? next : first;
      });
    }
  }
  return values;
}

}  // namespace portune
