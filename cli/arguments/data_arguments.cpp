#include "cli/arguments/data_arguments.hpp"

#include "cli/arguments/shared_flags.hpp"
#include "cli/output/messages.hpp"
#include "core/metrics/definitions.hpp"
#include "core/metrics/stored_metrics.hpp"

namespace portune::cli {

store::DataFile load_data(const std::string& path, const store::FallbackNames& names,
                          store::LeadingColumns leading) {
  store::DataFile file = store::read_data_file(path, names, leading);
  for (const std::string& note : file.notes) {
    print_note(fmt::format("{}: {}", path, note));
  }
  return file;
}

std::vector<Run> load_runs(std::span<const std::string> paths) {
  std::vector<Run> runs;
  runs.reserve(paths.size());
  for (const std::string& path : paths) {
    runs.push_back(load_data(path).run);
  }
  return runs;
}

void MetricArguments::declare(Arguments& arguments) { declare_metric(arguments, m_texts); }

void MetricArguments::add_to(std::span<Run* const> runs) const {
  add_metrics(runs, parse_metrics(m_texts));
}

void MetricArguments::add_to_each(std::span<Run> runs) const {
  std::vector<Run*> all;
  all.reserve(runs.size());
  for (Run& run : runs) {
    all.push_back(&run);
  }
  add_to(all);
}

Run MetricArguments::added_to(Run run) const {
  add_to_each({&run, 1});
  return run;
}

void GoalArguments::declare(Arguments& arguments, const std::string& usual) {
  declare_objective(arguments, m_objective).here("default: " + usual);
  declare_limit(arguments, m_limits);
}

std::optional<analysis::Goal> GoalArguments::goal() const {
  return m_objective || !m_limits.empty() ? std::optional(analysis::Goal(m_objective, m_limits))
                                          : std::nullopt;
}

}  // namespace portune::cli
