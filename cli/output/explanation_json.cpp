#include <nlohmann/json.hpp>

#include "cli/output/explanation_output.hpp"
#include "cli/output/json_text.hpp"
#include "core/results/class_labels.hpp"

namespace portune::cli {
namespace {

using analysis::Explanation;
using analysis::Subspace;

Json condition_json(const analysis::Criterion& criterion) {
  return {{"parameter", criterion.parameter},
          {"relation", to_text(criterion.relation)},
          {"value", std::visit([](const auto& value) { return Json(value); }, criterion.value)},
          {"text", to_text(criterion)}};
}

Json subspace_json(const Explanation& explanation, std::size_t position) {
  const Subspace& subspace = explanation.subspaces[position];
  Json parts = Json::array();
  for (const std::size_t part : subspace.parts) {
    parts.push_back(subspace_json(explanation, part));
  }
  return {{"condition", subspace.path.empty() ? Json() : condition_json(subspace.path.back())},
          {"count", subspace.count},
          {"typical", subspace.typical},
          {"least", subspace.least},
          {"greatest", subspace.greatest},
          {"best", position == explanation.best},
          {"parts", parts}};
}

Json splits_json(const Explanation& explanation) {
  Json splits = Json::array();
  for (const std::size_t split : explanation.splits) {
    const Subspace& whole = explanation.subspaces[split];
    const Subspace& first = explanation.subspaces[whole.parts.front()];
    splits.push_back({{"condition", condition_json(first.path.back())},
                      {"where", to_text(whole.path)},
                      {"share", whole.share}});
  }
  return splits;
}

Json error_json(const std::optional<analysis::HeldOutError>& error) {
  return error ? Json{{"median", error->median}, {"explained", error->explained}} : Json();
}

Json explanation_json(const Run& run, const Explanation& explanation, const std::string& label) {
  Json parameters = Json::array();
  for (const auto& [parameter, share] : explanation.influences) {
    parameters.push_back({{"name", parameter}, {"share", share}});
  }
  return {{"problem", run.problems()[explanation.problem].name},
          {"device", label},
          {"column", explanation.column},
          {"left_out", explanation.left_out},
          {"logarithmic", explanation.logarithmic},
          {"tree", explanation.subspaces.empty() ? Json() : subspace_json(explanation, 0)},
          {"splits", splits_json(explanation)},
          {"parameters", parameters},
          {"error", error_json(explanation.error)},
          {"full_depth_error", error_json(explanation.full_depth_error)}};
}

}  // namespace

std::string explanations_json(const Run& run, std::span<const Explanation> explanations) {
  const std::vector<std::string> labels = class_labels(run.classes());
  Json entries = Json::array();
  for (const Explanation& explanation : explanations) {
    entries.push_back(explanation_json(run, explanation, labels[explanation.device_class]));
  }
  return json_text(Json{{"explanations", entries}});
}

}  // namespace portune::cli
