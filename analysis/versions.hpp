// Which version of each problem is current in a run, and what took part in tuning it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>
#include "core/results/run.hpp"

namespace portune::analysis {

/// The version that was tuned last under each name or, if it `has_many_sizes`, at each size. They
/// are in the order in which the names first appear.
[[nodiscard]] std::vector<ProblemId> current_versions(const Run& run);

/// The current version of the problem with that name.
[[nodiscard]] std::optional<ProblemId> current_version(const Run& run, std::string_view name);

/// For both, the problem must have had one.
[[nodiscard]] SessionId latest_session_id(const Run& run, ProblemId problem);
[[nodiscard]] const SessionRecord& latest_session(const Run& run, ProblemId problem);

/// Nothing if no device of the run is of that class.
[[nodiscard]] std::optional<ClassId> find_class(const Run& run, const DeviceClass& device_class);

/// The classes that took part in the problem, with or without a result.
[[nodiscard]] std::vector<ClassId> classes_of(const Run& run, ProblemId problem);

}  // namespace portune::analysis
