// What `auto` assumes of a kernel's speed before it has measured any. docs/search.md says how the
// numbers were chosen.
#pragma once

#include <cstddef>
#include <cstdint>

#include "analysis/learners/gaussian_process.hpp"
#include "orchestrator/strategies/encoding.hpp"

namespace portune::orchestrator {

/// How a model takes advice.
enum class Stance : std::uint8_t {
  /// What is faster elsewhere is likely to be faster here.
  trusting,
  /// Only what is slow everywhere else is likely to be slow here. This finds an optimum that no
  /// other device shares.
  sceptical,
};

/// For standardised targets that rise with speed. The rows are the encoding's, followed by
/// Panel::opinions if there are advisers.
[[nodiscard]] analysis::GaussianProcess::Beliefs beliefs_about(const Encoding& encoding,
                                                               std::size_t advisers = 0,
                                                               Stance stance = Stance::trusting);

}  // namespace portune::orchestrator
