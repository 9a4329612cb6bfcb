#include "analysis/failures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "analysis/history.hpp"

namespace portune::analysis {
namespace {

constexpr std::size_t most_groups_shown = 3;

/// Failures with one status, whose reasons differ in numbers at most.
using Group = std::vector<Row>;

/// Reduces each word that holds a digit, such as `-1.5e-07` or `0x7f`, to `#`.
std::string mask_numbers(std::string_view reason) {
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  const auto in_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '+';
  };
  std::string masked;
  while (!reason.empty()) {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(reason, in_word) - reason.begin());
    const std::string_view word = reason.substr(0, std::max<std::size_t>(length, 1));
    masked += std::ranges::any_of(word, is_digit) ? "#" : word;
    reason.remove_prefix(word.size());
  }
  return masked;
}

/// Largest first.
std::vector<Group> group_failures(const Run& run, std::span<const Row> rows) {
  std::map<std::pair<Status, std::string>, std::size_t> positions;
  std::vector<Group> groups;
  for (const Row row : rows) {
    if (const Status status = run.status(row); status != Status::ok) {
      const auto found =
          positions.try_emplace({status, mask_numbers(run.reason(row))}, groups.size()).first;
      groups.resize(positions.size());
      groups[found->second].push_back(row);
    }
  }
  std::ranges::stable_sort(groups, std::ranges::greater(),
                           [](const Group& group) { return group.size(); });
  return groups;
}

std::string headline(const Run& run, std::span<const Group> groups, std::size_t tried) {
  std::array<std::size_t, status_count> counts{};
  std::size_t failed = 0;
  for (const Group& group : groups) {
    counts.at(static_cast<std::size_t>(run.status(group.front()))) += group.size();
    failed += group.size();
  }
  const auto* const usual = std::ranges::max_element(counts);
  const std::string_view status = to_text(static_cast<Status>(usual - counts.begin()));
  if (tried == 1) {
    return fmt::format("The only configuration tried failed with {}:\n", status);
  }
  return fmt::format("{} {} configurations failed, {} with {}:\n",
                     failed == tried ? "All" : fmt::format("{} of", failed), tried,
                     *usual == failed ? "each" : fmt::format("{} of them", *usual), status);
}

/// Each `name=value` that the whole group has, and no other of `rows`.
std::vector<std::string> exact_causes(const Run& run, const Group& group,
                                      std::span<const Row> rows) {
  const ProblemId problem = run.problem(group.front());
  const std::vector<std::string>& names = run.problems()[problem].parameters;
  const std::size_t first = run.index_in_table(group.front());
  std::vector<std::string> causes;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const ValueColumn& column = run.results(problem).parameters[i];
    const auto has_value = [&](Row row) {
      return column.codes()[run.index_in_table(row)] == column.codes()[first];
    };
    if (std::ranges::all_of(group, has_value) &&
        std::ranges::count_if(rows, has_value) == std::ssize(group)) {
      causes.push_back(fmt::format("{}={}", names[i], portune::to_text(column[first])));
    }
  }
  return causes;
}

FailureCause cause_of(const Run& run, const Group& group, std::span<const Row> rows) {
  FailureCause cause{.status = run.status(group.front()),
                     .reason = run.reason(group.front()),
                     .pattern = mask_numbers(run.reason(group.front())),
                     .count = group.size()};
  // A value that every configuration has explains nothing.
  if (group.size() < rows.size()) {
    cause.settings = exact_causes(run, group, rows);
  }
  return cause;
}

std::string describe(const FailureCause& cause) {
  std::string text = fmt::format("  {} {}: {}\n", cause.count, to_text(cause.status), cause.reason);
  if (!cause.settings.empty()) {
    text += fmt::format("    exactly those with {}\n", fmt::join(cause.settings, " "));
  }
  return text;
}

}  // namespace

std::vector<FailureCause> failure_causes(const Run& run, ProblemId problem, ClassId device_class,
                                         std::size_t most) {
  const std::vector<Row> rows = current_rows(run, problem, device_class);
  std::vector<FailureCause> causes;
  for (const Group& group : group_failures(run, rows)) {
    if (causes.size() < most) {
      causes.push_back(cause_of(run, group, rows));
    }
  }
  return causes;
}

std::string common_failure(const Run& run, ProblemId problem, ClassId device_class) {
  const std::vector<Row> rows = current_rows(run, problem, device_class);
  const std::vector<Group> groups = group_failures(run, rows);
  if (groups.empty()) {
    return {};
  }
  std::string text = headline(run, groups, rows.size());
  std::size_t others = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (i < most_groups_shown) {
      text += describe(cause_of(run, groups[i], rows));
    } else {
      others += groups[i].size();
    }
  }
  return others == 0 ? text : fmt::format("{}  {} for other reasons\n", text, others);
}

}  // namespace portune::analysis
