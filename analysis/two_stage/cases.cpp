#include "analysis/two_stage/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "analysis/changes.hpp"
#include "analysis/history.hpp"
#include "analysis/numbers.hpp"
#include "analysis/two_stage/vocabulary.hpp"
#include "analysis/versions.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/results/class_labels.hpp"
#include "core/results/counter_columns.hpp"
#include "core/results/imported.hpp"
#include "core/support/statistics.hpp"
#include "core/support/text.hpp"

namespace portune::analysis::two_stage {
namespace {

/// For each name and size, the version tuned last.
std::set<ProblemId> usable_versions(const Run& run, std::vector<std::string>& notes) {
  std::map<std::pair<std::string, std::map<std::string, std::int64_t>>, ProblemId> latest;
  for (const SessionRecord& session : run.sessions()) {
    const ProblemRecord& problem = run.problems()[session.problem];
    latest[{problem.name, problem.sizes}] = session.problem;
  }
  std::set<ProblemId> versions;
  for (const auto& [subject, version] : latest) {
    const auto& [name, sizes] = subject;
    const ProblemRecord& current = run.problems()[*current_version(run, name)];
    if (changes_besides_size(run.problems()[version], current).empty()) {
      versions.insert(version);
    } else {
      notes.push_back(
          fmt::format("{} has changed since it ran at one size, which is left out", name));
    }
  }
  return versions;
}

/// An import numbers the sizes of a foreign problem as `blur#2`.
std::string name_at_any_size(const Run& run, const ProblemRecord& problem) {
  const std::string stem = problem.name.substr(0, problem.name.rfind('#'));
  const bool is_other_size = std::ranges::any_of(run.problems(), [&](const ProblemRecord& first) {
    return first.name == stem && first.identity == problem.identity &&
           first.parameters == problem.parameters;
  });
  return is_other_size ? stem : problem.name;
}

/// A counter or a parameter, and what it is to the model.
struct Source {
  std::string name;
  std::vector<double> values;
  std::optional<Fact> fact = fact_named(name);
  std::optional<std::size_t> target = target_named(name);
  bool is_grid_size = names_a_grid_size(name);
};

/// nvprof gives a ratio, and Nsight Compute a percentage under the same name. Which of them can
/// profile a card depends on its age, so one table may have both.
void make_percentages(std::span<double> values, const Run& run, ProblemId problem) {
  const auto class_at = [&](std::size_t entry) {
    return run.class_of(run.results(problem).device[entry]);
  };
  std::set<ClassId> in_percent;
  for (std::size_t entry = 0; entry < values.size(); ++entry) {
    if (values[entry] > 1.5) {
      in_percent.insert(class_at(entry));
    }
  }
  for (std::size_t entry = 0; entry < values.size(); ++entry) {
    values[entry] *= in_percent.contains(class_at(entry)) ? 1 : 100;
  }
}

/// Tables put facts and counters on either side of the time, so parameters are looked at too.
std::vector<Source> sources_of(const Run& run, ProblemId problem) {
  std::vector<Source> sources;
  for (std::size_t i = 0; const ValueColumn& column : run.results(problem).parameters) {
    Source& source = sources.emplace_back(Source{.name = run.problems()[problem].parameters[i++]});
    for (std::size_t entry = 0; entry < column.size(); ++entry) {
      source.values.push_back(number_in(column[entry]).value_or(unmeasured));
    }
  }
  for (CounterColumn& column : all_counters(run, problem)) {
    sources.push_back({.name = column.name, .values = std::move(column.values)});
  }
  for (Source& source : sources) {
    if (source.target == occupancy_target && !source.name.ends_with("_percent")) {
      make_percentages(source.values, run, problem);
    }
  }
  return sources;
}

void add_numbers(std::span<const Source> sources, std::size_t entry, Case& into) {
  std::optional<double> grid_blocks;
  double launches = 1;
  for (const Source& source : sources) {
    const double value = source.values[entry];
    if (!std::isfinite(value)) {
      continue;
    }
    if (source.fact) {
      into.facts[std::string(source.fact->name)] = value;
    } else if (source.target && value > 0 && into.status == Status::ok) {
      into.outcome[*source.target] = value;
    } else if (source.is_grid_size) {
      grid_blocks = grid_blocks.value_or(1) * value;
    } else if (source.name == counted::launches) {
      launches = std::max(value, 1.0);
    }
  }
  // How often a kernel is launched can depend on its results, so only one launch's share is static.
  for (const std::string_view total : {counted::groups, counted::items}) {
    if (const auto found = into.facts.find(std::string(total)); found != into.facts.end()) {
      found->second /= launches;
    }
  }
  if (grid_blocks) {
    into.facts.try_emplace(std::string(counted::groups), *grid_blocks);
  }
}

/// What the results of a problem on a class have in common.
Case common_part(const Run& run, ProblemId problem, ClassId device_class) {
  Case common{.problem = name_at_any_size(run, run.problems()[problem])};
  for (const auto& [name, size] : run.problems()[problem].sizes) {
    common.settings.push_back({name, size, true});
  }
  if (const std::uint32_t units = run.classes()[device_class].compute_units; units > 0) {
    common.facts[std::string(compute_units_fact)] = units;
  }
  for (const Counter& attribute : run.attributes_of(device_class)) {
    if (const std::optional<Fact> fact = fact_named(attribute.name)) {
      common.facts[std::string(fact->name)] = attribute.value;
    }
  }
  return common;
}

/// The valid times of each configuration on each class.
using Repeats = std::map<std::pair<ClassId, Values>, std::vector<double>>;

/// Empty for our own results, where a later one supersedes those before it.
Repeats foreign_repeats(const Run& run, ProblemId problem) {
  Repeats repeats;
  for (const Row row : run.results(problem).row) {
    if (is_imported(run.problems()[problem]) && run.status(row) == Status::ok) {
      repeats[{run.class_of(run.device(row)), run.configuration(row)}].push_back(run.time_ms(row));
    }
  }
  return repeats;
}

double typical_time_ms(const Run& run, Row row, const Repeats& repeats) {
  if (!(run.time_ms(row) > 0)) {
    return unmeasured;
  }
  const auto found = repeats.find({run.class_of(run.device(row)), run.configuration(row)});
  return found == repeats.end() ? run.time_ms(row) : median(found->second);
}

void add_cases(const Run& run, ProblemId problem, std::span<const std::string> labels,
               std::vector<Case>& cases) {
  const std::vector<Source> sources = sources_of(run, problem);
  const Repeats repeats = foreign_repeats(run, problem);
  for (const ClassId device_class : classes_of(run, problem)) {
    Case common = common_part(run, problem, device_class);
    common.device = labels[device_class];
    for (const Row row : current_rows(run, problem, device_class)) {
      Case& one = cases.emplace_back(common);
      one.status = run.reason(row) == untimed_reason ? Status::ok : run.status(row);
      one.outcome[time_target] = typical_time_ms(run, row, repeats);
      for (std::size_t i = 0; const Value& value : run.configuration(row)) {
        if (const Source& parameter = sources[i++]; !parameter.target) {
          one.settings.push_back({parameter.name, value});
        }
      }
      add_numbers(sources, run.index_in_table(row), one);
    }
  }
}

}  // namespace

const Value* Case::find(std::string_view setting) const {
  const auto found = std::ranges::find(settings, setting, &Setting::name);
  return found == settings.end() ? nullptr : &found->value;
}

std::optional<double> number_in(const Value& value) {
  const double number = as_number(value).value_or(unmeasured);
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

Value value_from(std::string_view text) {
  if (const auto integer = parse_number<std::int64_t>(text)) {
    return *integer;
  }
  if (const auto real = parse_number<double>(text)) {
    return *real;
  }
  const bool is_true = text == "True" || text == "true";
  return is_true || text == "False" || text == "false" ? Value(is_true) : Value(std::string(text));
}

std::vector<Case> cases_of(std::span<const Run> runs, std::vector<std::string>& notes) {
  std::vector<DeviceClass> classes;
  for (const Run& run : runs) {
    std::ranges::copy_if(run.classes(), std::back_inserter(classes), [&](const DeviceClass& one) {
      return std::ranges::count(classes, one) == 0;
    });
  }
  const std::vector<std::string> all_labels = class_labels(classes);
  std::vector<Case> cases;
  for (const Run& run : runs) {
    std::vector<std::string> labels;
    for (const DeviceClass& one : run.classes()) {
      labels.push_back(all_labels.begin()[std::ranges::find(classes, one) - classes.begin()]);
    }
    for (const ProblemId problem : usable_versions(run, notes)) {
      add_cases(run, problem, labels, cases);
    }
  }
  return cases;
}

}  // namespace portune::analysis::two_stage
