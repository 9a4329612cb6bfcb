#include "analysis/shapes/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "analysis/history.hpp"
#include "analysis/shapes/conditions.hpp"
#include "analysis/sizes.hpp"
#include "analysis/versions.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/error.hpp"
#include "core/results/session_terms.hpp"
#include "core/sizes/variants.hpp"
#include "core/t1/recollection.hpp"

namespace portune::analysis::shapes {
namespace {

const ProblemRecord& chosen_problem(std::span<const Run> runs,
                                    const std::optional<std::string>& wanted) {
  std::map<std::string, const ProblemRecord*> latest;
  for (const Run& run : runs) {
    for (const SessionRecord& session : run.sessions()) {
      latest[run.problems()[session.problem].name] = &run.problems()[session.problem];
    }
  }
  if (wanted && latest.contains(*wanted)) {
    return *latest.at(*wanted);
  }
  std::vector<std::string> all;
  std::vector<std::string> matches;
  for (const auto& [name, problem] : latest) {
    all.push_back(name);
    if (is_part_of_label(wanted.value_or(""), name)) {
      matches.push_back(name);
    }
  }
  if (matches.size() != 1) {
    throw InputError(all.empty() ? "there are no results"
                                 : fmt::format("choose one of these with --problem:\n  {}",
                                               fmt::join(all, "\n  ")));
  }
  return *latest.at(matches.front());
}

Attempt attempt_at(const Run& run, Row row, std::size_t configuration) {
  const auto counter = [&](std::string_view name) {
    for (const CounterColumn& column : run.results(run.problem(row)).counters) {
      if (const double value = column.values[run.index_in_table(row)];
          column.name == name && std::isfinite(value) && value > 0) {
        return value;
      }
    }
    return 0.0;
  };
  // A clock may be too coarse for a tiny size.
  constexpr double least_time_ms = 1e-6;
  return {
      .configuration = configuration,
      .status = run.status(row),
      .time_ms = std::max(run.time_ms(row), least_time_ms),
      .launches = counter(counted::launches),
      .groups = counter(counted::groups),
      .needs = {counter(counted::group_x) * counter(counted::group_y) * counter(counted::group_z),
                counter(counted::local_memory), counter(counted::registers),
                counter(counted::resident_groups)}};
}

bool is_listed(const Values& configuration, std::span<const Parameter> parameters) {
  return std::ranges::equal(
      configuration, parameters, [](const Value& value, const Parameter& parameter) {
        return parameter.values.empty() || std::ranges::count(parameter.values, value) > 0;
      });
}

class Gatherer {
 public:
  explicit Gatherer(const ProblemRecord& problem) : m_data{.problem = problem} {}

  /// Returns how many sizes it leaves out for want of terms.
  std::size_t add(const Run& run) {
    std::size_t left_out = 0;
    for (const SessionId id : sessions_by_size(run, m_data.problem.name)) {
      const SessionRecord& session = run.sessions()[id];
      std::optional<SessionTerms> terms = terms_of(session);
      if (terms && names_of(terms->space.parameters) == m_data.problem.parameters) {
        add_terms(*terms);
        add_size(run, session.problem);
      } else {
        ++left_out;
      }
    }
    add_wrong_results(run);
    add_compiler_options(run);
    return left_out;
  }

  DataSet finish() && {
    for (auto& [subject, attempts] : m_attempts) {
      ShapeCase one{subject.first, subject.second, {}, std::numeric_limits<double>::infinity()};
      for (const auto& [configuration, attempt] : attempts) {
        one.attempts.push_back(attempt);
        if (attempt.status == Status::ok &&
            !m_wrong.contains(m_data.configurations[configuration])) {
          one.best_ms = std::min(one.best_ms, attempt.time_ms);
        }
      }
      if (std::isfinite(one.best_ms)) {
        m_data.cases.push_back(std::move(one));
      }
    }
    for (const Values& configuration : m_data.configurations) {
      m_data.barred.push_back(m_wrong.contains(configuration));
    }
    for (const auto& [text, space] : m_spaces) {
      apply_rules(space);
    }
    return std::move(m_data);
  }

 private:
  void add_terms(const SessionTerms& terms) {
    m_data.size_names = terms.size_names;
    m_data.space.constants = terms.space.constants;
    m_data.space.parameters = terms.space.parameters;
    for (Parameter& parameter : m_data.space.parameters) {
      parameter.values.clear();
    }
    m_spaces.try_emplace(wire::encode(terms.space), terms.space);
  }

  void add_compiler_options(const Run& run) {
    const ProblemId current = current_version(run, m_data.problem.name).value();
    if (auto file = t1::recollect(run.problems()[current], latest_session(run, current));
        file && !file->launch_options.empty()) {
      m_data.compiler_options = std::move(file->launch_options.front());
    }
  }

  void add_size(const Run& run, ProblemId problem) {
    Shape shape;
    for (const std::string& name : m_data.size_names) {
      const auto size = run.problems()[problem].sizes.find(name);
      if (size == run.problems()[problem].sizes.end()) {
        throw InputError(fmt::format("a version of the problem lacks the size '{}'", name));
      }
      shape.push_back(size->second);
    }
    for (const ClassId device_class : classes_of(run, problem)) {
      auto& attempts = m_attempts[{shape, target_of(run, device_class)}];
      for (const History& history : allowed_histories(run, problem, device_class)) {
        const std::size_t number = number_of(run.configuration(history.current));
        attempts[number] = attempt_at(run, history.current, number);
      }
    }
  }

  /// Under any data, tolerance or measuring method.
  void add_wrong_results(const Run& run) {
    // Only the code is compared between versions whose sizes differ.
    ProblemRecord code = m_data.problem;
    code.sizes.clear();
    for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
      if (!is_same_code(run.problems()[problem], code)) {
        continue;
      }
      for (const Row row : run.results(problem).row) {
        if (run.status(row) == Status::wrong_result) {
          m_wrong.insert(run.configuration(row));
        }
      }
    }
  }

  /// A workload may write a size's value into its conditions, and a T1 file may compute its value
  /// lists from one. What those say at a new size is unknown, so all the known versions must hold.
  void apply_rules(const SpaceDefinition& space) {
    SpaceDefinition fixed = space;
    std::erase_if(fixed.conditions, [&](const std::string& condition) {
      const bool is_sized = uses_sizes(condition, space, m_data.size_names);
      if (is_sized && std::ranges::count(m_data.space.conditions, condition) == 0) {
        m_data.space.conditions.push_back(condition);
      }
      return is_sized;
    });
    const Conditions conditions(fixed, {});
    for (std::size_t i = 0; i < m_data.configurations.size(); ++i) {
      const Values& configuration = m_data.configurations[i];
      m_data.barred[i] = m_data.barred[i] || !is_listed(configuration, space.parameters) ||
                         !conditions.hold(configuration, {});
    }
  }

  std::size_t target_of(const Run& run, ClassId id) {
    const DeviceClass& device_class = run.classes()[id];
    const auto known = std::ranges::find(m_data.targets, device_class, &Target::device_class);
    if (known != m_data.targets.end()) {
      return static_cast<std::size_t>(known - m_data.targets.begin());
    }
    Target& target = m_data.targets.emplace_back(Target{device_class});
    for (const SessionRecord& session : run.sessions()) {
      const std::vector<GroupLimits> limits = limits_of(session);
      for (std::size_t i = 0; i < limits.size(); ++i) {
        if (run.class_of(session.devices[i]) == id && limits[i].items > 0) {
          target = {device_class, limits[i].local_bytes, limits[i].items};
        }
      }
    }
    return m_data.targets.size() - 1;
  }

  std::size_t number_of(Values configuration) {
    const auto [entry, is_new] = m_numbers.try_emplace(configuration, m_numbers.size());
    if (is_new) {
      m_data.configurations.push_back(std::move(configuration));
    }
    return entry->second;
  }

  DataSet m_data;
  std::map<Values, std::size_t> m_numbers;
  std::set<Values> m_wrong;
  /// The distinct ones, by their encoding.
  std::map<std::string, SpaceDefinition> m_spaces;
  /// By shape and target, and then by configuration.
  std::map<std::pair<Shape, std::size_t>, std::map<std::size_t, Attempt>> m_attempts;
};

}  // namespace

DataSet data_set_of(std::span<const Run> runs, const std::optional<std::string>& name,
                    std::vector<std::string>& notes) {
  const ProblemRecord& problem = chosen_problem(runs, name);
  if (problem.sizes.empty()) {
    throw InputError(problem.name + " has no named sizes");
  }
  Gatherer gatherer(problem);
  std::size_t without_terms = 0;
  for (const Run& run : runs) {
    const std::optional<ProblemId> own = current_version(run, problem.name);
    if (own && is_same_code(run.problems()[*own], problem)) {
      without_terms += gatherer.add(run);
    } else if (own) {
      notes.push_back(
          fmt::format("a run of {} with other code than the last is left out", problem.name));
    }
  }
  DataSet data = std::move(gatherer).finish();
  const std::string lack = fmt::format(
      "{} of its sizes are stored without their conditions, as imported ones are; tuning them into "
      "that file adds those",
      without_terms);
  if (data.cases.empty()) {
    throw InputError(fmt::format("{} has no result to learn from{}", problem.name,
                                 without_terms > 0 ? ": " + lack : ""));
  }
  if (without_terms > 0) {
    notes.push_back(fmt::format("some of {} is left out: {}", problem.name, lack));
  }
  return data;
}

std::vector<Shape> distinct_shapes(std::span<const ShapeCase> cases) {
  std::set<Shape> seen;
  std::vector<Shape> shapes;
  for (const ShapeCase& one : cases) {
    if (seen.insert(one.shape).second) {
      shapes.push_back(one.shape);
    }
  }
  return shapes;
}

}  // namespace portune::analysis::shapes
