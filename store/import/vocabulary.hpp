// What other tools call the things that we record. Case and punctuation do not matter.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/measurement.hpp"

namespace portune::store {

/// Lower case, with one underscore between words: "Time (ms)" gives "time_ms".
[[nodiscard]] std::string keyword(std::string_view text);

/// Knows our names, T4's, Kernel Tuner's and KTT's.
[[nodiscard]] std::optional<Status> find_status(std::string_view name);

/// A measurement with that status. A failure's reason is the name, if it says more than ours.
/// Throws InputError if the name is unknown.
[[nodiscard]] Measurement measurement_with_status(std::string_view name);

/// One of a compiler's figures, as the counter that our own back ends make of it.
struct Resource {
  const char* name;
  const char* unit;
};

/// Knows the names in KTT's JSON, T4 and CSV.
[[nodiscard]] std::optional<Resource> find_resource(std::string_view name);

class TimeUnit {
 public:
  /// Knows "us", "Microseconds" and so on.
  [[nodiscard]] static std::optional<TimeUnit> find(std::string_view name);
  /// Throws InputError if the name is unknown.
  [[nodiscard]] static TimeUnit named(std::string_view name);

  /// Milliseconds.
  TimeUnit() = default;

  [[nodiscard]] double to_ms(double time) const { return time * m_multiplier / m_divisor; }

 private:
  TimeUnit(double multiplier, double divisor) : m_multiplier(multiplier), m_divisor(divisor) {}

  // Two whole numbers, since a factor of 0.001 would round twice.
  double m_multiplier = 1;
  double m_divisor = 1;
};

}  // namespace portune::store
