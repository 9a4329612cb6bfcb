// The check of a launch's arguments against its kernel, for one configuration and for a space.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/t1/signature/call.hpp"
#include "core/t1/sources.hpp"

namespace portune::t1::signature {

class CallCheck {
 public:
  CallCheck(const Source& source, std::vector<Passed> arguments);

  /// `program` is as a compiler gets it. Finds nothing if the signature cannot be read.
  [[nodiscard]] Findings findings(const Program& program, const std::string& kernel) const;

 private:
  Place m_place;
  Language m_language;
  std::string m_file;
  std::vector<Passed> m_arguments;
};

using Inspection = std::function<Findings(const Configuration&)>;

/// Adds the notes of the default configuration. If that has a mismatch and `may_refuse`, looks for
/// a valid configuration without one, and throws InputError if there is none.
void inspect_space(const SpaceDefinition& space, const Inspection& inspect, bool may_refuse,
                   Notes& notes);

}  // namespace portune::t1::signature
