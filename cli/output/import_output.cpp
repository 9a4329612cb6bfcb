#include "cli/output/import_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/sizes.hpp"
#include "cli/output/json_text.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/wording.hpp"
#include "core/results/class_labels.hpp"

namespace portune::cli {
namespace {

std::vector<std::string> problem_names(const Run& run) {
  std::vector<std::string> names;
  for (const ProblemRecord& problem : run.problems()) {
    if (std::ranges::count(names, problem.name) == 0) {
      names.push_back(problem.name);
    }
  }
  return names;
}

std::size_t failure_count(const Run& run) {
  std::size_t count = 0;
  for (Row row = 0; row < run.result_count(); ++row) {
    count += run.status(row) == Status::ok ? 0U : 1U;
  }
  return count;
}

std::string name_or_count(const std::vector<std::string>& names, std::string_view kind) {
  return names.size() == 1 ? names.front() : so_many(names.size(), kind);
}

std::string splits_text(std::size_t count) {
  return count == 0 ? "" : " and " + so_many(count, "split job");
}

std::string contents_text(const Run& run) {
  return fmt::format("{} ({} failed){} of {} on {}", so_many(run.result_count(), "result"),
                     failure_count(run), splits_text(run.splits().size()),
                     name_or_count(problem_names(run), "problem"),
                     name_or_count(class_labels(run.classes()), "device"));
}

Json contents_json(const std::string& path, const Run& run) {
  return {{"path", path},
          {"results", run.result_count()},
          {"failed", failure_count(run)},
          {"splits", run.splits().size()},
          {"problems", problem_names(run)},
          {"devices", class_labels(run.classes())}};
}

}  // namespace

void print_import(std::span<const ImportedFile> inputs, const std::string& output,
                  const Run& merged) {
  for (const auto& [path, file, new_results, new_counts, new_splits] : inputs) {
    fmt::print("{}: {}, {}; {} new{}{}\n", path, file.format, contents_text(file.run), new_results,
               splits_text(new_splits),
               new_counts > 0 ? fmt::format(", and the counts of {}", new_counts) : "");
  }
  fmt::print("{} holds {}\n", output, contents_text(merged));
}

void print_import_json(std::span<const ImportedFile> inputs, const std::string& output,
                       const Run& merged) {
  Json entries = Json::array();
  for (const auto& [path, file, new_results, new_counts, new_splits] : inputs) {
    entries.push_back(contents_json(path, file.run));
    entries.back().update({{"format", file.format},
                           {"new", new_results},
                           {"new_counts", new_counts},
                           {"new_splits", new_splits},
                           {"notes", file.notes}});
  }
  const Json document = {{"inputs", entries}, {"output", contents_json(output, merged)}};
  fmt::print("{}\n", json_text(document));
}

void note_namesakes(const Run& merged, std::size_t old_problem_count) {
  std::map<std::string_view, std::size_t> versions;
  std::set<std::string_view> outdated;
  for (ProblemId id = 0; id < merged.problems().size(); ++id) {
    const ProblemRecord& problem = merged.problems()[id];
    const bool is_new = id >= old_problem_count;
    if (++versions[problem.name] > 1 && is_new && !analysis::has_many_sizes(merged, problem.name)) {
      outdated.insert(problem.name);
    }
    if (is_new && is_imported(problem) && problem.name != problem.identity.at(imported)) {
      print_note(fmt::format("another problem is called '{}', so the imported one is '{}'",
                             problem.identity.at(imported), problem.name));
    }
  }
  if (!outdated.empty()) {
    print_note(fmt::format(
        "'{}' has another version{}; only the one tuned last is shown", *outdated.begin(),
        outdated.size() > 1 ? fmt::format(", like {} more", outdated.size() - 1) : ""));
  }
}

}  // namespace portune::cli
