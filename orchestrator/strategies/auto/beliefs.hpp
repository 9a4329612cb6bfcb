// What `auto` assumes of a kernel's speed before it has measured any. docs/search.md says how the
// numbers were chosen.
#pragma once

#include <cstddef>

#include "analysis/learners/gaussian_process.hpp"
#include "orchestrator/strategies/encoding.hpp"

namespace portune::orchestrator {

/// For standardised targets that rise with speed. The rows are the encoding's, followed by
/// Panel::opinions if there are advisers.
[[nodiscard]] analysis::GaussianProcess::Beliefs beliefs_about(const Encoding& encoding,
                                                               std::size_t advisers = 0);

}  // namespace portune::orchestrator
