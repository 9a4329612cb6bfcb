// Two-stage prediction, after Balaiah and Parthasarathi. docs/two-stage.md describes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/two_stage/assessment.hpp"
#include "analysis/two_stage/failure_model.hpp"

namespace portune::analysis::two_stage {

/// Serves one problem on one device. With no device it is pooled from several, for devices that
/// were not measured, and with no problem either it is for problems that were not.
struct Predictor {
  struct Range {
    Feature feature;
    double low = 0;
    double high = 0;
  };

  std::string problem;
  std::string device;
  /// The first uses all static features. If it keeps any that are not settings, a second follows
  /// that does without them.
  std::vector<Stages> stages;
  /// What the sizes and parameters of its valid results span.
  std::vector<Range> ranges;
  FailureModel failures;
};

struct HeldOutScore {
  HeldOut held_out = HeldOut::configurations;
  Knowledge knowledge = Knowledge::all_static;
  Score score;
};

struct Model {
  /// One for each problem.
  std::vector<Layout> layouts;
  std::vector<Predictor> predictors;
  std::vector<HeldOutScore> scores;

  [[nodiscard]] static Model train(const DataSet& data);

  /// Null for a problem that it was not trained on.
  [[nodiscard]] const Layout* layout_of(std::string_view problem) const;
  /// Null unless there is one with just those names.
  [[nodiscard]] const Predictor* find(std::string_view problem, std::string_view device) const;
  [[nodiscard]] std::vector<std::string> problems() const;
  /// Those on which the problem was measured.
  [[nodiscard]] std::vector<std::string> devices(std::string_view problem) const;
};

}  // namespace portune::analysis::two_stage
