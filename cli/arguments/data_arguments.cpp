#include "cli/arguments/data_arguments.hpp"

#include <set>

#include "analysis/sizes.hpp"
#include "analysis/versions.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/output/messages.hpp"
#include "core/metrics/definitions.hpp"
#include "core/metrics/stored_metrics.hpp"
#include "core/sizes/sizes.hpp"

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

void note_hidden_sizes(const std::string& path, const Run& run) {
  std::set<std::string_view> names;
  for (const ProblemId id : analysis::current_versions(run)) {
    const ProblemRecord& shown = run.problems()[id];
    if (!names.insert(shown.name).second || analysis::has_many_sizes(run, shown.name)) {
      continue;
    }
    std::set<std::string> hidden;
    for (const ProblemRecord& other : run.problems()) {
      if (other.name == shown.name && other.sizes != shown.sizes && !other.sizes.empty()) {
        hidden.insert(assignments_of(other.sizes));
      }
    }
    if (!hidden.empty()) {
      print_note(fmt::format(
          "{}: {} is shown at {}, where it was tuned last. The file also has it at {}; `best` "
          "takes that --size, and `tune` with a list of sizes makes every command show them all",
          path, shown.name, assignments_of(shown.sizes), fmt::join(hidden, " and at ")));
    }
  }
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
