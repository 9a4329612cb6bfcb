// Why a participant has no share.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/balance/division.hpp"

namespace portune::analysis::balance {

enum class Omission : std::uint8_t {
  none,
  memory,
  /// The job has too few slices for another part.
  slices,
  launches,
  transfers,
  speed,
  exchanges,
  /// It would gain next to nothing.
  needless,
  /// Another number of nodes was asked for.
  node_count,
  /// Short runs on another number of nodes were faster.
  outrun,
};

/// As a clause: "its memory cannot hold the smallest share".
[[nodiscard]] std::string_view to_text(Omission omission);

/// One for each participant.
[[nodiscard]] std::vector<Omission> explain_omissions(const Job& job, const Machine& machine,
                                                      const Division& division,
                                                      bool is_node_count_fixed);

}  // namespace portune::analysis::balance
