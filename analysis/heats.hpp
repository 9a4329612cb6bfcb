// The heats of `portune bench`: final rounds that each have a session and a process to themselves.
// Times differ more between processes than within one, so a heat is one observation, however many
// samples it has.
#pragma once

#include <optional>
#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis {

/// The strategy of a heat's session.
inline constexpr const char* heat_strategy = "heat";
/// That of a heat which was added because the others looked slow.
inline constexpr const char* recheck_strategy = "recheck";

[[nodiscard]] bool is_heat(const Run& run, Row row);
[[nodiscard]] bool is_recheck(const Run& run, Row row);

/// The valid heats, rechecks among them, of the problem, class and configuration that `row` has.
[[nodiscard]] std::vector<Row> heats_like(const Run& run, Row row);

/// The one of those with the median time.
[[nodiscard]] std::optional<Row> median_heat(const Run& run, Row row);

}  // namespace portune::analysis
