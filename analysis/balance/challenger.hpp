// Which other company of parts is worth timing against the one at work.
#pragma once

#include <optional>
#include <set>

#include "analysis/balance/division.hpp"

namespace portune::analysis::balance {

/// Timings show neither what a part costs its rivals, nor how much of the waiting is its doing. So
/// each company is given the benefit of the doubt, and its `time_ms` is only a hope.
///
/// `machine` has the costs that hold under `shares`. The companies are those without the smallest
/// part, without the smaller half, with only the largest and, if `may_grow`, with the fastest idle
/// participant. Returns the first of them that is not among `tried` and might take less than
/// `time_to_beat_ms`.
[[nodiscard]] std::optional<Division> next_challenger(const Job& job, const Machine& machine,
                                                      const Shares& shares,
                                                      const std::set<Members>& tried,
                                                      double time_to_beat_ms, bool may_grow);

}  // namespace portune::analysis::balance
