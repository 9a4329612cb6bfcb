// The launches that `predict` asks a two-stage model about.
#pragma once

#include <string>
#include <vector>

#include "analysis/selection.hpp"
#include "analysis/two_stage/model.hpp"

namespace portune::orchestrator {

struct LaunchRequest {
  /// A problem, recorded results, or a table without times.
  std::string data;
  std::vector<std::string> size_requests;
  std::vector<std::string> pins;
  analysis::Selection selection;
};

struct AskedLaunches {
  /// At least one, each with its problem and device.
  std::vector<analysis::two_stage::Case> cases;
  /// The inactive parameters of each. Only a problem tells of any.
  std::vector<std::vector<std::string>> inactive;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// Throws InputError for a bad file or flag.
[[nodiscard]] AskedLaunches launches_asked_about(const analysis::two_stage::Model& model,
                                                 const LaunchRequest& request);

}  // namespace portune::orchestrator
