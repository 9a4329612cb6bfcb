// The types of a kernel's arguments.
#pragma once

#include <cstddef>
#include <string>

#include "core/t1/node.hpp"
#include "core/workload/element.hpp"
#include "portune/workload.hpp"

namespace portune::t1 {

/// One T1 element is `lanes` values of `lane_type`: four for a `float4`, or a structure's bytes.
struct DataType {
  /// As the file spells it.
  std::string name;
  ElementType lane_type = ElementType::uint8;
  /// The finite range of a lane.
  Number lowest = 0;
  Number highest = 0;
  std::size_t lanes = 1;
  /// Whether the last lane is padding, as in OpenCL's `float3`.
  bool is_padded = false;

  [[nodiscard]] bool is_custom() const { return name == "custom"; }
  [[nodiscard]] std::size_t bytes() const { return lanes * size_of(lane_type); }
};

/// As `Type` spells it.
[[nodiscard]] std::string name_of(ElementType type);

/// Reads an argument's `Type` and `TypeSize`.
[[nodiscard]] DataType read_data_type(const Node& argument, Language language);

}  // namespace portune::t1
