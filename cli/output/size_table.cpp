#include "cli/output/size_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "analysis/failures.hpp"
#include "analysis/history.hpp"
#include "analysis/inactive.hpp"
#include "analysis/sizes.hpp"
#include "cli/output/messages.hpp"
#include "core/results/class_labels.hpp"
#include "core/results/session_terms.hpp"
#include "core/sizes/sizes.hpp"
#include "core/sizes/variants.hpp"
#include "core/support/text.hpp"

namespace portune::cli {
namespace {

using SizeLine = std::vector<std::string>;

std::vector<std::string> size_headings(const Run& run, ProblemId problem) {
  if (std::optional<SessionTerms> terms = terms_of(analysis::latest_session(run, problem))) {
    return std::move(terms->size_names);
  }
  std::vector<std::string> names;
  for (const auto& [name, value] : run.problems()[problem].sizes) {
    names.push_back(name);
  }
  return names;
}

/// The derived metrics, and any other objective than time.
std::vector<std::string> metric_headings(const analysis::Goal& goal) {
  std::vector<std::string> names = goal.derived().names();
  if (goal.objective() != metric::time && !goal.derived().defines(goal.objective())) {
    names.insert(names.begin(), goal.objective());
  }
  return names;
}

/// The defining parameters, and then the sizes.
std::vector<std::string> coordinate_headings(const Run& run,
                                             std::span<const analysis::Standing> standings) {
  std::set<std::string> defining;
  for (const analysis::Standing& standing : standings) {
    for (const auto& [name, text] : variant_in(run.problems()[standing.problem].identity)) {
      defining.insert(name);
    }
  }
  std::vector<std::string> names = size_headings(run, standings.front().problem);
  names.insert(names.begin(), defining.begin(), defining.end());
  return names;
}

std::string why_no_winner(const Run& run, const analysis::Standing& standing) {
  if (standing.nearest_miss) {
    return "nothing meets the limits";
  }
  if (std::ranges::max(standing.counts) == 0) {
    return "not tried yet";
  }
  const std::string failure =
      analysis::common_failure(run, standing.problem, standing.device_class);
  std::string text = "no valid result.";
  for (const std::string_view line : split(failure, '\n')) {
    if (const std::size_t start = line.find_first_not_of(' '); start != std::string_view::npos) {
      text += fmt::format(" {}", line.substr(start));
    }
  }
  return text;
}

SizeLine line_of(const Run& run, const analysis::Standing& standing,
                 std::span<const std::string> size_names, std::span<const std::string> metrics) {
  const ProblemRecord& problem = run.problems()[standing.problem];
  Variant variant = variant_in(problem.identity);
  SizeLine cells;
  for (const std::string& name : size_names) {
    cells.push_back(problem.sizes.contains(name) ? std::to_string(problem.sizes.at(name))
                                                 : variant[name]);
  }
  const auto& winner = standing.winner;
  cells.push_back(winner ? fmt::format("{:.4g}", winner->time_ms) : "");
  for (const std::string& name : metrics) {
    const bool is_known = winner && winner->figures.contains(name);
    cells.push_back(is_known ? fmt::format("{:.4g}", winner->figures.at(name)) : "");
  }
  cells.push_back(standing.gain ? fmt::format("{:.2f}x", standing.gain->factor) : "");
  cells.push_back(std::to_string(
      std::accumulate(standing.counts.begin(), standing.counts.end(), std::size_t{0})));
  cells.push_back(std::to_string(standing.counts[static_cast<std::size_t>(Status::wrong_result)]));
  cells.push_back(winner ? analysis::active_text(run, winner->row) +
                               (standing.confirmed ? "" : " (not confirmed)")
                         : why_no_winner(run, standing));
  return cells;
}

/// A kernel that is wrong at one size is seldom sound at another, though it passed there.
void warn_of_doubtful_winners(const Run& run, std::span<const analysis::Standing> standings) {
  // A configuration holds its variant's values, so only its own sizes can speak against it.
  std::set<std::string> names;
  std::vector<SessionId> sessions;
  for (const analysis::Standing& standing : standings) {
    if (const std::string& name = run.problems()[standing.problem].name;
        names.insert(name).second) {
      std::ranges::copy(analysis::sessions_by_size(run, name), std::back_inserter(sessions));
    }
  }
  std::map<Values, ProblemId> wrong_at;
  for (const SessionId session : sessions) {
    const ProblemId size = run.sessions()[session].problem;
    for (const Row row : run.results(size).row) {
      if (run.status(row) == Status::wrong_result) {
        wrong_at.emplace(run.configuration(row), size);
      }
    }
  }
  std::fflush(stdout);
  for (const analysis::Standing& standing : standings) {
    const auto wrong =
        standing.winner ? wrong_at.find(run.configuration(standing.winner->row)) : wrong_at.end();
    if (wrong != wrong_at.end()) {
      print_warning(fmt::format("the winner at {} ({}) was right there, but wrong at {}",
                                assignments_of(run.problems()[standing.problem].sizes),
                                analysis::active_text(run, standing.winner->row),
                                assignments_of(run.problems()[wrong->second].sizes)));
    }
  }
}

void print_size_lines(std::span<const SizeLine> lines) {
  std::vector<std::size_t> widths(lines.front().size() - 1);
  for (const SizeLine& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], line[i].size());
    }
  }
  for (const SizeLine& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      fmt::print("  {:>{}}", line[i], widths[i]);
    }
    fmt::print("  {}\n", line.back());
  }
}

}  // namespace

bool differ_in_size(const Run& run, std::span<const analysis::Standing> standings) {
  const auto is_of_first = [&](const analysis::Standing& standing) {
    return family_name(run.problems()[standing.problem]) ==
           family_name(run.problems()[standings.front().problem]);
  };
  return std::ranges::all_of(standings, is_of_first) &&
         std::ranges::any_of(standings, [&](const analysis::Standing& standing) {
           return standing.problem != standings.front().problem;
         });
}

void print_size_table(const Run& run, std::span<const analysis::Standing> standings) {
  const analysis::Standing& first = standings.front();
  const std::vector<std::string> size_names = coordinate_headings(run, standings);
  SizeLine heading = size_names;
  const std::vector<std::string> metrics = metric_headings(first.goal);
  heading.emplace_back(metric::time);
  heading.insert(heading.end(), metrics.begin(), metrics.end());
  heading.insert(heading.end(), {"gain", "tried", "wrong", "best"});
  std::map<ClassId, std::vector<SizeLine>> tables;
  for (const analysis::Standing& standing : standings) {
    tables.try_emplace(standing.device_class, 1, heading)
        .first->second.push_back(line_of(run, standing, size_names, metrics));
  }
  const std::vector<std::string> labels = class_labels(run.classes());
  std::string_view gap;
  for (const auto& [device_class, lines] : tables) {
    fmt::print("{}{} on {}{}\n", std::exchange(gap, "\n"),
               family_name(run.problems()[first.problem]), labels[device_class],
               first.goal.is_plain() ? "" : ", for the " + first.goal.text());
    print_size_lines(lines);
  }
  warn_of_doubtful_winners(run, standings);
}

}  // namespace portune::cli
