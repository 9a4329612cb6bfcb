// Whether a run's outputs are right.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/program/outputs.hpp"

namespace portune::worker {

class OutputJudge {
 public:
  /// Contents by name.
  using Outputs = std::map<std::string, std::string>;

  /// It starts with the reference files. `rules` must outlive it.
  explicit OutputJudge(const program::Outputs& rules);

  /// Whether it knows what to expect of every output.
  [[nodiscard]] bool is_ready() const;
  /// Takes these as right wherever there is no reference file. Throws ConfigurationFailure if one
  /// is missing or could vouch for nothing.
  void adopt(const Outputs& outputs);
  void forget_adopted();
  /// On checks that are weak.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// Describes the first mismatch with what it knows.
  [[nodiscard]] std::optional<std::string> find_fault(const Outputs& outputs) const;

 private:
  /// What is left of an output to compare.
  [[nodiscard]] std::string comparable(const program::OutputCheck& check,
                                       std::string_view output) const;

  const program::Outputs& m_rules;
  /// One for each check.
  std::vector<std::optional<std::string>> m_expected;
};

}  // namespace portune::worker
