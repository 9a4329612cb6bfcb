#include "cli/output/explanation_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/sizes.hpp"
#include "cli/output/wording.hpp"
#include "core/results/class_labels.hpp"

namespace portune::cli {
namespace {

using analysis::Explanation;
using analysis::Subspace;

std::string number(double value) {
  const bool long_whole = std::abs(value) >= 1e3 && std::abs(value) < 1e7;
  return long_whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

std::string label_of(const Subspace& subspace) {
  return subspace.path.empty()
             ? "all"
             : std::string(2 * subspace.path.size(), ' ') + to_text(subspace.path.back());
}

void print_tree(const Explanation& explanation) {
  std::size_t width = std::string_view("subspace").size();
  for (const Subspace& subspace : explanation.subspaces) {
    width = std::max(width, label_of(subspace).size());
  }
  constexpr const char* line = "  {:{}} {:>8} {:>10} {:>10} {:>10}{}\n";
  fmt::print(line, "subspace", width, "count", "typical", "least", "greatest", "");
  // Of other columns it is not known whether less is better.
  const char* const mark =
      explanation.is_maximised || explanation.column.ends_with("_ms") ? "  <- best" : "  <- lowest";
  for (const Subspace& subspace : explanation.subspaces) {
    const bool marked =
        !subspace.path.empty() && &subspace == &explanation.subspaces[explanation.best];
    fmt::print(line, label_of(subspace), width, subspace.count, number(subspace.typical),
               number(subspace.least), number(subspace.greatest), marked ? mark : "");
  }
}

void print_splits(const Explanation& explanation) {
  fmt::print("\n  Splits, by the share of the variance that they explain\n");
  for (const std::size_t split : explanation.splits) {
    const Subspace& whole = explanation.subspaces[split];
    const Subspace& lower = explanation.subspaces[std::ranges::min(
        whole.parts, {}, [&](std::size_t part) { return explanation.subspaces[part].typical; })];
    fmt::print("  {:>7}  {}{}{}\n", in_percent(whole.share), to_text(lower.path.back()),
               whole.path.empty() ? "" : ", where ", to_text(whole.path));
  }
}

void print_influences(const Explanation& explanation) {
  fmt::print("\n  Parameters, by their share at full depth\n");
  double rest = 1;
  for (const auto& [parameter, share] : explanation.influences) {
    fmt::print("  {:>7}  {}\n", in_percent(share), parameter);
    rest -= share;
  }
  fmt::print("  {:>7}  (unexplained)\n", in_percent(std::max(rest, 0.0)));
}

void print_errors(const Explanation& explanation) {
  const auto print = [&](std::string_view tree, const analysis::HeldOutError& error) {
    fmt::print("    {:15}median error {}, {} of the variance explained\n", tree,
               explanation.logarithmic ? in_percent(error.median) : number(error.median),
               error.explained > 0 ? in_percent(error.explained) : "none");
  };
  fmt::print("\n  On held-out results\n");
  print("this tree", *explanation.error);
  print("at full depth", *explanation.full_depth_error);
}

void print_explanation(const Explanation& explanation) {
  if (explanation.subspaces.empty()) {
    fmt::print("no configuration has a value for {}\n", explanation.column);
    return;
  }
  const std::size_t count = explanation.subspaces.front().count;
  fmt::print("{} of {}{}\n\n", explanation.column, so_many(count, "configuration"),
             explanation.left_out == 0
                 ? ""
                 : fmt::format(", leaving out {} with no value", explanation.left_out));
  print_tree(explanation);
  if (!explanation.error) {
    fmt::print("\n  There is nothing to explain: {} never varies.\n", explanation.column);
    return;
  }
  if (!explanation.splits.empty()) {
    print_splits(explanation);
  }
  print_influences(explanation);
  print_errors(explanation);
}

}  // namespace

void print_explanations(const Run& run, std::span<const Explanation> explanations) {
  if (explanations.empty()) {
    fmt::print("No results.\n");
  }
  const std::vector<std::string> labels = class_labels(run.classes());
  for (const Explanation& explanation : explanations) {
    fmt::print("{}{} on {}: ", &explanation == explanations.data() ? "" : "\n",
               analysis::problem_label(run, explanation.problem), labels[explanation.device_class]);
    print_explanation(explanation);
  }
}

}  // namespace portune::cli
