#include "analysis/changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>
#include <string_view>

#include "core/counters/checksums.hpp"
#include "core/sizes/variants.hpp"
#include "core/workload/padding.hpp"

namespace portune::analysis {
namespace {

/// Of a part of an identity. A second language's have its name in front.
bool is_part_of_kernel(std::string_view name) {
  constexpr std::array endings = {"kernel source", "kernel name", "compiler options"};
  return std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

/// Whether outputs should stay as they are when that part changes. A library makes its data too.
bool is_part_of_method(std::string_view name) {
  return is_part_of_kernel(name) || name == "launch geometry" || name == "list of parameters" ||
         name == "default configuration";
}

/// Whether no size bears on that part.
bool is_part_of_code(std::string_view name) {
  return name == "workload library" || name == "source" || name == "list of parameters" ||
         name == "templates" || name == "files" || name == "commands" ||
         name.starts_with("argument ") || is_part_of_kernel(name);
}

/// The occupancy limiter's parameter is no part of a problem's own code.
ProblemRecord before_padding(ProblemRecord problem) {
  std::erase(problem.parameters, padding_parameter);
  return problem;
}

bool is_same_place(const DeviceRecord& before, const DeviceRecord& now) {
  return !now.address.empty() && before.address == now.address && before.host == now.host;
}

bool is_same_hardware(const DeviceRecord& before, const DeviceRecord& now) {
  const DeviceClass& old_class = before.device_class;
  const DeviceClass& new_class = now.device_class;
  const bool has_its_place = is_same_place(before, now) && old_class.runtime == new_class.runtime;
  return old_class.kind == new_class.kind && old_class.backend == new_class.backend &&
         old_class.compute_units == new_class.compute_units &&
         (old_class.model == new_class.model || has_its_place);
}

}  // namespace

std::vector<std::string> differences(const ProblemRecord& before, const ProblemRecord& now) {
  Identity differing;
  std::ranges::set_symmetric_difference(before.identity, now.identity,
                                        std::inserter(differing, differing.end()));
  std::set<std::string> names;
  for (const auto& [name, value] : differing) {
    names.insert(name);
  }
  if (before.parameters != now.parameters) {
    names.insert("list of parameters");
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> changes_besides_size(const ProblemRecord& before,
                                              const ProblemRecord& now) {
  std::vector<std::string> changes = differences(before_padding(before), before_padding(now));
  const bool is_elsewhere =
      before.sizes != now.sizes || variant_in(before.identity) != variant_in(now.identity);
  std::erase_if(changes, [&](const std::string& name) {
    return name == "measuring method" || name == "referee" || name == "default configuration" ||
           (is_elsewhere && !is_part_of_code(name));
  });
  return changes;
}

std::vector<std::string> differences(const DeviceClass& before, const DeviceClass& now) {
  std::vector<std::string> changes;
  const auto compare = [&](std::string_view name, auto member) {
    if (before.*member != now.*member) {
      changes.push_back(fmt::format("{} {}, now {}", name, before.*member, now.*member));
    }
  };
  compare("model", &DeviceClass::model);
  compare("runtime", &DeviceClass::runtime);
  compare("driver", &DeviceClass::driver);
  compare("compute units", &DeviceClass::compute_units);
  compare("power limit", &DeviceClass::power_limit_w);
  return changes;
}

std::vector<std::string> changed_outputs(const Run& baseline, Row before, const Run& tonight,
                                         Row now) {
  if (!std::ranges::all_of(differences(baseline.problems()[baseline.problem(before)],
                                       tonight.problems()[tonight.problem(now)]),
                           is_part_of_method)) {
    return {};
  }
  const std::vector<Counter> earlier = baseline.result(before).measurement.counters;
  const std::vector<Counter> later = tonight.result(now).measurement.counters;
  std::vector<std::string> outputs;
  for (const Counter& margin : earlier) {
    if (margin.source != checksum::source || !margin.name.starts_with(checksum::margin)) {
      continue;
    }
    const std::string output = margin.name.substr(checksum::margin.size());
    const auto shift = [&](std::string_view prefix) {
      const std::optional<double> was = value_of(earlier, std::string(prefix) + output);
      const std::optional<double> is = value_of(later, std::string(prefix) + output);
      return was && is ? std::abs(*is - *was) : 0;
    };
    if (std::ranges::any_of(checksum::sums, [&](auto sum) { return shift(sum) > margin.value; }) ||
        shift(checksum::non_finite) > 0) {
      outputs.push_back(output);
    }
  }
  return outputs;
}

std::optional<Values> carried_over(const Run& baseline, Row row, std::span<const std::string> names,
                                   const Values& defaults) {
  const std::vector<std::string>& old_names = baseline.problems()[baseline.problem(row)].parameters;
  const Values old_values = baseline.configuration(row);
  Values values;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto name = std::ranges::find(old_names, names[i]); name != old_names.end()) {
      values.push_back(old_values[static_cast<std::size_t>(name - old_names.begin())]);
    } else if (i < defaults.size()) {
      values.push_back(defaults[i]);
    } else {
      return std::nullopt;
    }
  }
  return values;
}

std::optional<ClassId> predecessor(const DeviceRecord& device, const Run& baseline,
                                   std::span<const ClassId> candidates) {
  const auto distance = [&](ClassId id) {
    return differences(baseline.classes()[id], device.device_class).size();
  };
  std::optional<ClassId> nearest;
  for (DeviceId id = 0; id < baseline.devices().size(); ++id) {
    const ClassId candidate = baseline.class_of(id);
    if (std::ranges::count(candidates, candidate) > 0 &&
        is_same_hardware(baseline.devices()[id], device) &&
        (!nearest || distance(candidate) <= distance(*nearest))) {
      nearest = candidate;
    }
  }
  return nearest;
}

std::optional<ClassId> predecessor(const Run& tonight, ClassId device_class, const Run& baseline,
                                   std::span<const ClassId> candidates) {
  const DeviceClass& own = tonight.classes()[device_class];
  std::vector<DeviceRecord> members = tonight.devices();
  std::erase_if(members, [&](const DeviceRecord& device) { return device.device_class != own; });
  std::vector<ClassId> open(candidates.begin(), candidates.end());
  std::erase_if(open, [&](ClassId candidate) {
    const DeviceClass& old_class = baseline.classes()[candidate];
    const auto has_gone_over = [&](const DeviceRecord& before) {
      return before.device_class == old_class &&
             std::ranges::any_of(
                 members, [&](const DeviceRecord& now) { return is_same_place(before, now); });
    };
    return old_class != own && std::ranges::count(tonight.classes(), old_class) > 0 &&
           std::ranges::none_of(baseline.devices(), has_gone_over);
  });
  for (const DeviceRecord& member : members) {
    if (const std::optional<ClassId> match = predecessor(member, baseline, open)) {
      return match;
    }
  }
  return std::nullopt;
}

}  // namespace portune::analysis
