// What the sections on split jobs say of one job.
#pragma once

#include <cstddef>
#include <string>

#include "analysis/report/survey.hpp"

namespace portune::analysis::report {

/// Those that had slices when it ended.
[[nodiscard]] std::size_t nodes_used(const SplitRecord& job);

/// Each class's share of the slices: "75% on 3 × Model A and 25% on Model B".
[[nodiscard]] std::string shares_text(const Survey& survey, const SplitRecord& job);

}  // namespace portune::analysis::report
