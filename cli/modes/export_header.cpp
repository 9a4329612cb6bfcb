#include "cli/modes/export_header.hpp"

#include <fmt/core.h>

#include "analysis/history.hpp"
#include "analysis/lookup/header.hpp"
#include "analysis/lookup/model_evidence.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "core/error.hpp"
#include "store/model_file.hpp"

namespace portune::cli {
namespace {

std::vector<analysis::lookup::Evidence> evidence_at(const std::string& path,
                                                    const HeaderCriteria& criteria) {
  const auto& [selection, metrics, goal] = criteria;
  if (!store::is_model_file(path)) {
    const Run run = metrics.added_to(load_data(path).run);
    if (goal) {
      goal->require_metrics(analysis::metrics_of(run), path);
    }
    return analysis::lookup::evidence_in(run, selection, goal);
  }
  if (goal || metrics.any()) {
    throw InputError(path + " is a model, which has no results to judge by a goal or a metric");
  }
  if (selection.problem || selection.device) {
    throw InputError(path + " is a model, which --problem and --device cannot narrow");
  }
  return {analysis::lookup::evidence_in(analysis::shapes::Model(store::read_models(path)))};
}

}  // namespace

std::optional<std::string> exported_header(const std::string& data, const HeaderCriteria& criteria,
                                           const std::optional<std::string>& prefix) {
  namespace lookup = analysis::lookup;
  std::vector<lookup::Table> tables;
  for (const lookup::Evidence& evidence : evidence_at(data, criteria)) {
    if (!evidence.has_winner()) {
      fmt::print(stderr, "note: {}: it has no valid result, and is left out\n",
                 evidence.subject.name);
      continue;
    }
    for (const std::string& note : tables.emplace_back(lookup::table_of(evidence)).notes) {
      fmt::print(stderr, "note: {}: {}\n", evidence.subject.name, note);
    }
  }
  if (tables.empty()) {
    return std::nullopt;
  }
  return lookup::header_of(tables, prefix.value_or("portune"));
}

}  // namespace portune::cli
