// The sizes of a first problem: as awkward as the kernel's text says that it can bear.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/t1/starter/bounds.hpp"
#include "portune/workload.hpp"

namespace portune::t1::starter {

/// The side of a problem of 1, 2, 3 or more dimensions that a CPU tunes in seconds.
inline constexpr std::array<int, 4> starting_sides = {65536, 256, 32, 16};

class Sides {
 public:
  /// `counts` are those that may get sizes of their own, in the kernel's order. All groups divide
  /// `side`. If one size is enough, it is called `sole_name`.
  Sides(const Bounds& bounds, const std::vector<std::string>& counts, int side,
        std::string sole_name);

  [[nodiscard]] std::vector<Size> sizes() const;

  // These give expressions in the sizes.
  [[nodiscard]] std::string of_axis(std::size_t axis) const;
  /// One that measures nothing known may be a stride, and so is the `longest`.
  [[nodiscard]] std::string of_count(const std::string& count) const;
  [[nodiscard]] std::string longest() const;

 private:
  /// By the names of their counts.
  std::vector<Size> m_sizes;
  std::vector<std::vector<std::string>> m_axes;
  std::string m_sole_name;
};

}  // namespace portune::t1::starter
