// What `train --shapes` prints, and `predict` with such a model. docs/shapes.md describes both.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/shapes/assessment.hpp"
#include "orchestrator/prediction/picks.hpp"

namespace portune::cli {

struct ShapeReport {
  const analysis::shapes::Model& model;
  std::size_t results = 0;
  bool is_cross_validated = false;
  std::vector<analysis::shapes::Verdict> verdicts;
};

void print_shape_report(const ShapeReport& report);
void print_shape_json(const ShapeReport& report);

[[nodiscard]] std::string picks_csv(const analysis::shapes::Model& model,
                                    std::span<const orchestrator::ShapePick> picks);
[[nodiscard]] std::string picks_json(const analysis::shapes::Model& model,
                                     std::span<const orchestrator::ShapePick> picks);

}  // namespace portune::cli
