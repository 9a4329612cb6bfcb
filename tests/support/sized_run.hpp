// Made-up results of one problem at several sizes, for tests of the look-up.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "core/results/session_terms.hpp"

namespace portune::testing {

/// A time in milliseconds, or a failure.
using TimeOrFailure = std::variant<double, Status>;

class SizedRun {
 public:
  explicit SizedRun(SessionTerms terms, std::string name = "blur");

  /// Adds a session. `sizes` are in their declared order, and `code` stands for the kernel's text.
  SizedRun& tune(const DeviceClass& device, const std::vector<std::int64_t>& sizes,
                 const std::vector<std::pair<Values, TimeOrFailure>>& results,
                 const std::string& code = "first");

  [[nodiscard]] std::vector<Record>& records() { return m_records; }

 private:
  SessionTerms m_terms;
  std::string m_name;
  std::vector<Record> m_records;
  std::vector<DeviceClass> m_devices;
  std::vector<Identity> m_versions;
  SessionId m_sessions = 0;
};

[[nodiscard]] DeviceClass gpu_named(std::string model, std::string backend = "opencl");
[[nodiscard]] DeviceClass cpu_named(std::string model, std::uint32_t compute_units);

/// Four classes at some of 12 shapes of `rows` and `columns`, with times and failures by chance.
/// Its parameters are `x`, `y` and `z`, under the conditions `columns % x == 0` and `y <= rows`.
[[nodiscard]] SizedRun random_sized_run(std::uint64_t seed);

}  // namespace portune::testing
