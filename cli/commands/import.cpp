#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/history.hpp"
#include "analysis/sizes.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/metric_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/json_text.hpp"
#include "core/class_labels.hpp"
#include "core/error.hpp"
#include "store/merge.hpp"
#include "store/run_file.hpp"

namespace portune::cli {
namespace {

struct Input {
  std::string path;
  store::DataFile file;
  std::size_t new_results = 0;
  std::size_t new_counts = 0;
  std::size_t new_splits = 0;
};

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
  return names.size() == 1 ? names.front() : fmt::format("{} {}s", names.size(), kind);
}

std::string splits_text(std::size_t count) {
  return count == 0 ? "" : fmt::format(" and {} split job{}", count, count == 1 ? "" : "s");
}

std::string contents_text(const Run& run) {
  const std::size_t count = run.result_count();
  return fmt::format("{} result{} ({} failed){} of {} on {}", count, count == 1 ? "" : "s",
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

void print_text(std::span<const Input> inputs, const std::string& output, const Run& merged) {
  for (const auto& [path, file, new_results, new_counts, new_splits] : inputs) {
    fmt::print("{}: {}, {}; {} new{}{}\n", path, file.format, contents_text(file.run), new_results,
               splits_text(new_splits),
               new_counts > 0 ? fmt::format(", and the counts of {}", new_counts) : "");
  }
  fmt::print("{} holds {}\n", output, contents_text(merged));
}

void print_json(std::span<const Input> inputs, const std::string& output, const Run& merged) {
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

/// Says what became of the new problems that met another of their name.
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
      fmt::print(stderr, "note: another problem is called '{}', so the imported one is '{}'\n",
                 problem.identity.at(imported), problem.name);
    }
  }
  if (!outdated.empty()) {
    fmt::print(stderr, "note: '{}' has another version{}; only the one tuned last is shown\n",
               *outdated.begin(),
               outdated.size() > 1 ? fmt::format(", like {} more", outdated.size() - 1) : "");
  }
}

/// Without such a metric, the run would have no winner.
void require_metrics_of_goals(const Input& input) {
  const Run& run = input.file.run;
  for (const ProblemId current : analysis::current_versions(run)) {
    const analysis::Goal goal = analysis::latest_goal(run, current);
    for (const auto& [name, expression] : goal.derived().definitions()) {
      if (expression.empty() && goal.inputs().contains(name)) {
        throw InputError(fmt::format(
            "{}: the metric '{}' cannot be withdrawn, since the stored goal ({}) depends on it",
            input.path, name, goal.text()));
      }
    }
  }
}

class Import final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "import",
            .summary = "Merge our results and T4, Kernel Tuner, KTT and CSV files into one file",
            .example = "portune import laptop.h5 cache.json gemm/*.csv.gz -o all.h5"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("DATA", m_paths, "Files of results, gzipped or not");
    arguments.option("-o,--output", "OUT.h5", m_output, "The results file to create or add to");
    arguments.option("--problem", "NAME", m_names.problem,
                     "The problem of files that name none (default: the folder's name)");
    arguments.option("--device", "NAME", m_names.device,
                     "The device of files that name none (default: the file's name)");
    m_metrics.declare(arguments);
    arguments.flag("--json", m_json, "Print what was read as JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    if (!m_output) {
      throw InputError("say which file to import into, with -o OUT.h5");
    }
    // Everything is read before the output is touched, so that a bad file changes nothing.
    std::vector<Input> inputs;
    inputs.reserve(m_paths.size());
    std::vector<Run*> runs;
    runs.reserve(m_paths.size());
    for (const std::string& path : m_paths) {
      runs.push_back(&inputs.emplace_back(Input{path, load_data(path, m_names)}).file.run);
    }
    m_metrics.add_to(runs);
    if (m_metrics.any()) {
      std::ranges::for_each(inputs, require_metrics_of_goals);
    }
    store::RunWriter writer(*m_output);
    for (const std::string& note : writer.notes()) {
      fmt::print(stderr, "note: {}\n", note);
    }
    merge_into(writer, inputs);
    writer.close();
    (m_json ? print_json : print_text)(inputs, *m_output, writer.run());
    return Exit::done;
  }

 private:
  void merge_into(store::RunWriter& writer, std::span<Input> inputs) const {
    std::vector<const Run*> runs = {&writer.run()};
    for (const Input& input : inputs) {
      runs.push_back(&input.file.run);
    }
    store::Merged merged = store::merge(runs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      inputs[i].new_results = merged.new_results[i + 1];
      inputs[i].new_counts = merged.new_counts[i + 1];
      inputs[i].new_splits = merged.new_splits[i + 1];
    }
    note_namesakes(merged.run, writer.run().problems().size());
    // Again, since a later session in the output may have defined one otherwise.
    writer.replace(m_metrics.added_to(std::move(merged.run)));
  }

  std::vector<std::string> m_paths;
  std::optional<std::string> m_output;
  store::FallbackNames m_names;
  MetricArguments m_metrics;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace portune::cli
