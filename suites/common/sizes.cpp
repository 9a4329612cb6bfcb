#include "suites/common/sizes.hpp"

#include <stdexcept>
#include <vector>

namespace portune::suites {

void read_sizes(Setup& setup, std::initializer_list<SizeRule> rules) {
  std::vector<Size> defaults;
  SizePreset tiny{"tiny"};
  SizePreset small{"small"};
  SizePreset large{"large"};
  for (const SizeRule& rule : rules) {
    defaults.push_back({rule.name, rule.presets.small, rule.follows_first});
    tiny.values.push_back(rule.presets.tiny);
    small.values.push_back(rule.presets.small);
    large.values.push_back(rule.presets.large);
  }
  const std::vector<std::int64_t> values = setup.sizes(defaults, {tiny, small, large});
  auto value = values.begin();
  for (const SizeRule& rule : rules) {
    rule.target = *value++;
    require(rule.least <= rule.target && rule.target <= rule.most,
            std::string(rule.name) + " is " + std::to_string(rule.target) + ", and must be from " +
                std::to_string(rule.least) + " to " + std::to_string(rule.most));
  }
}

void require(bool condition, const std::string& complaint) {
  if (!condition) {
    throw std::invalid_argument(complaint);
  }
}

void require_indexable(const std::string& what, std::initializer_list<std::int64_t> factors) {
  std::int64_t room = most_elements;
  for (const std::int64_t factor : factors) {
    room /= factor;
  }
  require(room > 0, what + " must be at most " + std::to_string(most_elements));
}

}  // namespace portune::suites
