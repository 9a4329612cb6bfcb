// Everything that a results file holds, in memory.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/records.hpp"

namespace portune {

using ClassId = std::uint32_t;
/// A result's position in its run.
using Row = std::size_t;

class Run {
 public:
  /// Throws InputError if the record refers to something that the run does not hold.
  void add(const Record& record);

  [[nodiscard]] const std::vector<ProblemRecord>& problems() const;
  [[nodiscard]] const std::vector<DeviceRecord>& devices() const;
  [[nodiscard]] const std::vector<SessionRecord>& sessions() const;
  [[nodiscard]] const std::vector<AttemptRecord>& attempts() const;

  /// The distinct classes of the devices, in order of appearance.
  [[nodiscard]] const std::vector<DeviceClass>& classes() const;
  [[nodiscard]] ClassId class_of(DeviceId device) const;

  [[nodiscard]] std::size_t result_count() const;
  [[nodiscard]] ResultRecord result(Row row) const;
};

}  // namespace portune
