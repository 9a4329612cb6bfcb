// Which of a run's work-groups are simulated, and how many each of them stands for.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "portune/launch.hpp"

namespace portune::worker {

/// What tells launches that do alike: the program, the kernel and the size of a group.
using KernelShape = std::tuple<std::size_t, std::string, std::int64_t, std::int64_t, std::int64_t>;

[[nodiscard]] KernelShape shape_of(const Launch& launch);

/// Groups that are sampled as one population.
struct Stratum {
  KernelShape kernel;
  /// A bit for each axis along which they are the last of a few.
  unsigned edges = 0;

  auto operator<=>(const Stratum&) const = default;
};

/// Some of a launch's groups.
struct Box {
  Extent first{0, 0, 0};
  Extent groups;
};

/// Divides a launch. The last group along an axis may be nearly empty, so where there are few it
/// can neither stand for the others nor they for it.
[[nodiscard]] std::map<Stratum, Box> strata_of(const Launch& launch);

struct Pick {
  Box box;
  double weight = 1;
};

/// Spreads a number of picks evenly over a stratum's groups.
class Sample {
 public:
  /// Takes all groups.
  Sample() = default;
  Sample(std::int64_t population, std::int64_t size) : m_population(population), m_size(size) {}

  /// Call it for the stratum's part of each launch in turn.
  [[nodiscard]] std::vector<Pick> picks_from(const Box& box);

 private:
  std::int64_t m_population = 0;
  std::int64_t m_size = 0;
  std::int64_t m_passed = 0;
  std::int64_t m_taken = 0;
};

/// A stratum that it lacks is simulated whole.
using Samples = std::map<Stratum, Sample>;

}  // namespace portune::worker
