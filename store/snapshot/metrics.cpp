// Metrics: their definitions, and their values for other programs to read.
#include <algorithm>

#include "core/metrics/stored_metrics.hpp"
#include "store/snapshot/columns.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

void write_metric_values(const hdf5::Group& root, const Run& run, ProblemId problem) {
  std::vector<MetricDefinition> definitions = stored_definitions(run, run.problems()[problem].name);
  std::erase_if(definitions, [](const MetricDefinition& any) { return any.expression.empty(); });
  if (definitions.empty()) {
    return;
  }
  const std::vector<CounterColumn> columns = counters_and_metrics(run, problem);
  hdf5::Group group = problem_group(root, problem).group("results").add_group("metrics");
  for (const auto& [name, expression] : definitions) {
    hdf5::Column column =
        group.add_column(name, std::ranges::find(columns, name, &CounterColumn::name)->values);
    column.set("name", name);
    column.set("expression", expression);
  }
}

}  // namespace

void write_metrics(hdf5::Group& root, const Run& run) {
  if (run.metrics().empty()) {
    return;
  }
  hdf5::Group groups = root.add_group("metrics");
  for (const MetricsRecord& record : run.metrics()) {
    hdf5::Group group = add_numbered(groups);
    group.set("session", record.session);
    group.set("added_later", static_cast<std::uint32_t>(record.added_later));
    write_field(group, "name", record.definitions, &MetricDefinition::name);
    write_field(group, "expression", record.definitions, &MetricDefinition::expression);
  }
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    write_metric_values(root, run, problem);
  }
}

void read_metrics(const hdf5::Group& root, Run& run) {
  if (!root.has("metrics")) {
    return;
  }
  for_each_numbered(root.group("metrics"), [&](const hdf5::Group& group) {
    MetricsRecord record{group.number<SessionId>("session"),
                         group.number<std::uint32_t>("added_later") != 0,
                         std::vector<MetricDefinition>(group.column("name").size())};
    read_field(group, "name", record.definitions, &MetricDefinition::name);
    read_field(group, "expression", record.definitions, &MetricDefinition::expression);
    run.add(record);
  });
}

}  // namespace portune::store
