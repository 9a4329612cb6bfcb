#include "analysis/two_stage/data_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/error.hpp"

namespace portune::analysis::two_stage {
namespace {

constexpr std::size_t fewest_results = 5;

void check_hints(std::span<const Case> cases, const RoleHints& hints) {
  std::set<std::string> settings;
  for (const Case& one : cases) {
    for (const Setting& setting : one.settings) {
      settings.insert(setting.name);
    }
  }
  for (const auto& [flag, names] :
       {std::pair{"--size-column", &hints.sizes}, {"--block-column", &hints.blocks}}) {
    for (const std::string& name : *names) {
      if (!settings.contains(name)) {
        throw InputError(
            fmt::format("{}: there is no parameter '{}'{}", flag, name,
                        suggestion(name, std::vector(settings.begin(), settings.end()))));
      }
    }
  }
}

}  // namespace

DataSet::DataSet(std::vector<Case> cases, const RoleHints& hints) : m_cases(std::move(cases)) {
  check_hints(m_cases, hints);
  std::map<std::string, std::vector<const Case*>> by_problem;
  for (const Case& one : m_cases) {
    if (one.status != Status::ok || !std::isnan(one.outcome[time_target])) {
      by_problem[one.problem].push_back(&one);
    }
  }
  std::map<std::string, Subject> subjects;
  for (const auto& [problem, members] : by_problem) {
    const Layout& layout = subjects[problem].layout = Layout::of(members, hints);
    for (const Case* one : members) {
      Example& example = m_examples[{problem, one->device,
                                     layout.key(*one, {Role::size, Role::block, Role::parameter})}];
      if (example.source == nullptr || example.source->status != Status::wrong_result) {
        example = example_of(*one, layout);
      }
    }
  }

  std::size_t largest_table = 0;
  for (const auto& [key, example] : m_examples) {
    const Case& one = *example.source;
    Table& table = subjects[one.problem].tables[one.device];
    (one.status == Status::ok ? table.valid : table.failed).push_back(&example);
    largest_table = std::max(largest_table, table.valid.size());
  }
  if (largest_table < fewest_results) {
    throw InputError(fmt::format(
        "two-stage prediction needs valid results for {} sizes or configurations of a problem on "
        "one device, and the most here are {}",
        fewest_results, largest_table));
  }
  for (auto& [problem, subject] : subjects) {
    if (!subject.valid().empty()) {
      m_subjects.push_back(std::move(subject));
    }
  }
}

Examples DataSet::Subject::valid() const {
  Examples all;
  for (const auto& [device, table] : tables) {
    all.insert(all.end(), table.valid.begin(), table.valid.end());
  }
  return all;
}

Examples DataSet::valid() const {
  Examples all;
  for (const Subject& subject : m_subjects) {
    std::ranges::copy(subject.valid(), std::back_inserter(all));
  }
  return all;
}

}  // namespace portune::analysis::two_stage
