// C's scalars and arithmetic, written for the tests alone: one value at a time, and plainly.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "portune/buffer.hpp"

namespace portune::testing::model {

struct Scalar {
  ElementType type = ElementType::int32;
  /// Holds every value of every type exactly.
  long double value = 0;

  [[nodiscard]] std::int64_t integer() const { return static_cast<std::int64_t>(value); }
  /// A NaN equals a NaN.
  bool operator==(const Scalar& other) const;
};

[[nodiscard]] bool is_real(ElementType type);
[[nodiscard]] std::string name_of(ElementType type);
[[nodiscard]] ElementType promoted(ElementType type);
/// By the usual arithmetic conversions.
[[nodiscard]] ElementType common_type(ElementType first, ElementType second);

/// Integers wrap. A real must be in the range of an integer type that it is converted to.
[[nodiscard]] Scalar converted(const Scalar& scalar, ElementType type);

[[nodiscard]] ElementType type_of(std::string_view op, ElementType left, ElementType right);
/// Any binary operator of C but `&&`, `||` and `,`. Sets `rounded` if devices may differ in it.
[[nodiscard]] Scalar operate(std::string_view op, const Scalar& left, const Scalar& right,
                             bool& rounded);

}  // namespace portune::testing::model
