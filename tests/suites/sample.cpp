#include "tests/suites/sample.hpp"

#include <cstdint>
#include <stdexcept>
#include <utility>

#include "core/space/space.hpp"
#include "core/support/environment.hpp"
#include "portune/random.hpp"

namespace portune::testing {
namespace {

Space narrowed(SpaceDefinition space, const std::string& condition) {
  space.conditions.push_back(condition);
  Space narrow(std::move(space));
  if (narrow.size() == 0) {
    throw std::invalid_argument("no configuration meets " + condition);
  }
  return narrow;
}

Values draw(const Space& space, std::uint64_t seed, std::uint64_t turn) {
  return space.at(random_bits(seed, turn) % space.size());
}

}  // namespace

Values default_of(const SpaceDefinition& space) {
  Values defaults;
  for (const Parameter& parameter : space.parameters) {
    defaults.push_back(parameter.default_value.value());
  }
  return defaults;
}

Values one_where(SpaceDefinition space, const std::string& condition) {
  return draw(narrowed(std::move(space), condition), 0, 0);
}

std::vector<Values> sample_of(const SpaceDefinition& space,
                              const std::vector<std::string>& variants) {
  const std::uint64_t draws = std::stoull(environment_variable("PORTUNE_SAMPLE").value_or("1"));
  const std::uint64_t seed = std::stoull(environment_variable("PORTUNE_SEED").value_or("0"));
  std::vector<Space> parts{Space(space)};
  for (const std::string& variant : variants) {
    parts.push_back(narrowed(space, variant));
  }
  std::vector<Values> sample{default_of(space)};
  for (const Space& part : parts) {
    for (std::uint64_t turn = 0; turn < draws; ++turn) {
      sample.push_back(draw(part, seed, turn));
    }
  }
  return sample;
}

}  // namespace portune::testing
