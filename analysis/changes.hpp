// What differs between two versions or nights, and which of their classes are the same hardware.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis {

/// The names of what differs, in order: "kernel source".
[[nodiscard]] std::vector<std::string> differences(const ProblemRecord& before,
                                                   const ProblemRecord& now);

/// Those of the `differences` that neither another size nor another way of measuring explains. With
/// its sizes, a problem's data, geometry and reference may change too, but not its code. So where
/// this is empty, results for `before` say something of `now`.
[[nodiscard]] std::vector<std::string> changes_besides_size(const ProblemRecord& before,
                                                            const ProblemRecord& now);

/// A phrase for each difference: "driver 550.54, now 560.28".
[[nodiscard]] std::vector<std::string> differences(const DeviceClass& before,
                                                   const DeviceClass& now);

/// The outputs without a reference whose checksums in two finalists' results differ by more than
/// their tolerance allows. Empty unless the problems differ in nothing but how they compute.
[[nodiscard]] std::vector<std::string> changed_outputs(const Run& baseline, Row before,
                                                       const Run& tonight, Row now);

/// The configuration of the baseline's `row`, for a problem whose parameters are now `names`. Those
/// that have been added since take their `defaults`; nothing if there are none to take.
[[nodiscard]] std::optional<Values> carried_over(const Run& baseline, Row row,
                                                 std::span<const std::string> names,
                                                 const Values& defaults);

/// Which of the baseline's `candidates` was the hardware that `device` is: the one that differs
/// least among those of its kind, back end and compute units that have its model or, since a new
/// driver may rename a model, had its place and runtime.
[[nodiscard]] std::optional<ClassId> predecessor(const DeviceRecord& device, const Run& baseline,
                                                 std::span<const ClassId> candidates);

/// Likewise for one of tonight's classes. A candidate that is still there unchanged is left out,
/// unless one of its devices has gone over to `device_class`: new hardware has no predecessor.
[[nodiscard]] std::optional<ClassId> predecessor(const Run& tonight, ClassId device_class,
                                                 const Run& baseline,
                                                 std::span<const ClassId> candidates);

}  // namespace portune::analysis
