// The best shares, once it is settled who takes part.
#pragma once

#include <optional>

#include "analysis/balance/part.hpp"

namespace portune::analysis::balance {

struct Division {
  Shares shares;
  double time_ms = 0;
};

/// Every member gets at least a halo's worth of slices. Nothing if there are too few slices or too
/// little memory for that.
[[nodiscard]] std::optional<Division> divide(const Job& job, const Machine& machine,
                                             const Members& members);

}  // namespace portune::analysis::balance
