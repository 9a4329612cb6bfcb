#pragma once

#include <stdexcept>
#include <string>

#include "tests/support/tuning.hpp"

namespace portune::testing {

/// Throws unless the command succeeds.
inline std::string output_of(const Words& command) {
  const Finished finished = run(command);
  if (finished.status != 0) {
    throw std::runtime_error(finished.out + finished.err);
  }
  return finished.out;
}

}  // namespace portune::testing
