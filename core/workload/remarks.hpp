// For a workload of ours that has something to tell the user.
#pragma once

#include <string>
#include <vector>

namespace portune {

/// A second base of the workload.
class Remarks {
 public:
  Remarks() = default;
  Remarks(const Remarks&) = delete;
  Remarks& operator=(const Remarks&) = delete;
  virtual ~Remarks() = default;

  /// They become ProblemDescription::notes.
  [[nodiscard]] virtual std::vector<std::string> remarks() const = 0;
};

}  // namespace portune
