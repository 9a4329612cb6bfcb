#include "orchestrator/replay/series.hpp"

#include <utility>

#include "analysis/goal_checks.hpp"
#include "analysis/sizes.hpp"
#include "analysis/stored_goals.hpp"
#include "core/error.hpp"
#include "core/results/class_labels.hpp"
#include "orchestrator/strategies/prior.hpp"

namespace portune::orchestrator {
namespace {

struct FiledTable {
  const RecordedFile* file = nullptr;
  RecordedTable table;
};

std::vector<FiledTable> tables_of_files(std::span<const RecordedFile> files,
                                        const analysis::Goal& goal) {
  std::vector<FiledTable> all;
  for (const RecordedFile& file : files) {
    std::vector<RecordedTable> tables = tables_in(file.run);
    if (tables.empty()) {
      throw InputError(file.path + ": it holds no results");
    }
    analysis::require_measurable(goal, file.run, file.path);
    for (RecordedTable& table : tables) {
      all.push_back({&file, std::move(table)});
    }
  }
  return all;
}

Priors priors_for_table(const RecordedTable& table, const analysis::Goal& goal,
                        std::span<const RecordedFile> files, std::span<const FiledTable> peers,
                        std::vector<std::string>& notes) {
  Priors priors;
  for (const RecordedFile& file : files) {
    const Priors found = priors_in(table.space(), file.run, goal);
    if (found.empty()) {
      notes.push_back(note_on_unrelated_prior(table.space(), file.path));
    }
    priors.insert(priors.end(), found.begin(), found.end());
  }
  for (const auto& [file, other] : peers) {
    if (&other != &table) {
      priors.push_back(prior_for(table.space(), other.run(), other.rows(), goal));
    }
  }
  std::erase(priors, nullptr);
  return priors;
}

ReplaySeries replay_seeds(const FiledTable& filed, std::span<const RecordedFile> priors,
                          std::span<const FiledTable> peers, const ReplayOptions& options) {
  const RecordedTable& table = filed.table;
  const Run& run = table.run();
  ReplaySeries series{.file = *filed.file,
                      .problem = analysis::problem_label(run, table.problem()),
                      .device = class_labels(run.classes())[table.device_class()]};
  SearchPlan plan = options.search;
  plan.goal = analysis::goal_for(run, table.problem(), plan.goal);
  if (std::optional<std::string> caution = plan.goal.caution(table.space().at(0))) {
    series.notes.push_back(std::move(*caution));
  }
  plan.priors = priors_for_table(table, plan.goal, priors, peers, series.notes);
  series.prior_count = plan.priors.size();
  series.reads_energy = plan.needs_meter();
  for (std::uint64_t i = 0; i < options.seeds; ++i, ++plan.seed) {
    series.searches.push_back(replay(table, plan, options.settings));
    series.score += series.searches.back().score / static_cast<double>(options.seeds);
  }
  if (series.score == 0) {
    series.nearest_miss =
        analysis::standing_on(run, table.problem(), table.device_class(), options.search.goal)
            .nearest_miss;
  }
  return series;
}

}  // namespace

std::vector<ReplaySeries> replay_all(std::span<const RecordedFile> files,
                                     std::span<const RecordedFile> priors,
                                     const ReplayOptions& options,
                                     const std::function<void(const ReplaySeries&)>& on_series) {
  const std::vector<FiledTable> tables = tables_of_files(files, options.search.goal);
  const std::span peers(tables.data(), options.transfer ? tables.size() : 0);
  std::vector<ReplaySeries> all;
  all.reserve(tables.size());
  for (const FiledTable& table : tables) {
    on_series(all.emplace_back(replay_seeds(table, priors, peers, options)));
  }
  return all;
}

}  // namespace portune::orchestrator
