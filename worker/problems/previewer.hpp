#pragma once

#include <vector>

#include "worker/children/child.hpp"
#include "worker/host/scratch.hpp"

namespace portune::worker {

/// Finds what a problem's configurations would launch, in a child process that opens no device.
class Previewer {
 public:
  Previewer(const ProblemBundle& bundle, Language language);

  /// One for each configuration. Throws SystemError if the workload's code crashes or hangs.
  [[nodiscard]] std::vector<Geometry> preview(std::vector<Values> configurations);

 private:
  Scratch m_scratch;
  std::string m_bundle_file;
  Language m_language;
  Child m_child;
};

}  // namespace portune::worker
