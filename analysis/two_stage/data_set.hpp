#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/two_stage/features.hpp"

namespace portune::analysis::two_stage {

/// The cases to learn from, by problem and device, each with its features.
class DataSet {
 public:
  struct Table {
    Examples valid;
    Examples failed;
  };

  struct Subject {
    Layout layout;
    /// By device.
    std::map<std::string, Table> tables;

    /// Of all devices.
    [[nodiscard]] Examples valid() const;
  };

  /// Of cases that repeat, the last counts, unless an earlier one was wrong. Throws InputError if a
  /// hint names no setting, or there is nothing to learn.
  explicit DataSet(std::vector<Case> cases, const RoleHints& hints = {});
  DataSet(const DataSet&) = delete;
  DataSet& operator=(const DataSet&) = delete;
  ~DataSet() = default;

  /// The problems that have a valid result.
  [[nodiscard]] const std::vector<Subject>& subjects() const { return m_subjects; }
  /// Of all problems.
  [[nodiscard]] Examples valid() const;

 private:
  std::vector<Case> m_cases;
  /// By problem, device and settings.
  std::map<std::vector<std::string>, Example> m_examples;
  std::vector<Subject> m_subjects;
};

}  // namespace portune::analysis::two_stage
