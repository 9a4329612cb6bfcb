#include "analysis/two_stage/vocabulary.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <map>
#include <string>

#include "analysis/two_stage/cases.hpp"
#include "core/counters/attributes.hpp"
#include "core/counters/launch_counter_names.hpp"

namespace portune::analysis::two_stage {
namespace {

/// Its letters and digits, in lower case.
std::string squashed(std::string_view name) {
  std::string letters;
  for (const char letter : name) {
    if (const auto code = static_cast<unsigned char>(letter); std::isalnum(code) != 0) {
      letters += static_cast<char>(std::tolower(code));
    }
  }
  return letters;
}

/// Whether it is one of `stems`, with or without an axis after it.
bool has_stem(std::string_view column, std::initializer_list<std::string_view> stems) {
  const std::string name = squashed(column);
  const bool has_axis = !name.empty() && name.find_last_of("xyz0123") == name.size() - 1;
  return std::ranges::any_of(stems, [&](std::string_view stem) {
    return name == stem || (has_axis && std::string_view(name).substr(0, name.size() - 1) == stem);
  });
}

std::map<std::string, Fact> known_facts() {
  constexpr std::string_view constant_memory = "constant_memory_bytes";
  std::map<std::string, Fact> facts;
  const auto add = [&](Origin origin, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      facts[squashed(name)] = {name, origin};
    }
  };
  add(Origin::grid, {counted::groups, counted::items});
  add(Origin::resources,
      {counted::registers, counted::local_memory, counted::private_memory, constant_memory,
       counted::group_x, counted::group_y, counted::group_z, counted::batch_use, counted::unit_load,
       counted::resident_groups, counted::occupancy});
  add(Origin::device, {compute_units_fact, attribute::global_bandwidth, attribute::local_bandwidth,
                       attribute::fp32_rate, attribute::fp64_rate, attribute::int32_rate,
                       attribute::global_latency, attribute::launch_time, attribute::batch_width});
  for (const auto& [theirs, ours] : {std::pair{"registersperthread", counted::registers},
                                     {"launchregistersperthread", counted::registers},
                                     {"numregs", counted::registers},
                                     {"localmembytes", counted::local_memory},
                                     {"staticsmem", counted::local_memory},
                                     {"privatemembytes", counted::private_memory},
                                     {"constantmembytes", constant_memory}}) {
    facts[theirs] = facts.at(squashed(ours));
  }
  return facts;
}

}  // namespace

std::optional<Fact> fact_named(std::string_view column) {
  static const std::map<std::string, Fact> facts = known_facts();
  const auto found = facts.find(squashed(column));
  return found == facts.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> target_named(std::string_view column) {
  static const std::map<std::string, std::size_t> targets = {
      {"achievedoccupancypercent", occupancy_target},
      {"smoccupancypercent", occupancy_target},
      {"occupancypercent", occupancy_target},
      {"achievedoccupancy", occupancy_target},
      {"smwarpsactiveavgpctofpeaksustainedactive", occupancy_target},
      {"eligiblewarps", eligible_target},
      {"eligiblewarpspercycle", eligible_target},
      {"eligiblewarpsperactivecycle", eligible_target},
      {"smspwarpseligibleavgpercycleactive", eligible_target},
      {"smspwarpseligiblesumpercycleactive", eligible_target}};
  const auto found = targets.find(squashed(column.substr(column.starts_with("pc_") ? 3 : 0)));
  return found == targets.end() ? std::nullopt : std::optional(found->second);
}

bool names_a_size(std::string_view column) {
  return has_stem(column,
                  {"size", "inputsize", "problemsize", "matrixsize", "imagewidth", "imageheight",
                   "width", "height", "rows", "columns", "cols", "m", "n", "k"});
}

bool names_a_block_size(std::string_view column) {
  return has_stem(column, {"block", "blocksize", "blockdim", "threadsperblock", "group",
                           "groupsize", "workgroup", "workgroupsize", "localsize"});
}

bool names_a_grid_size(std::string_view column) {
  return has_stem(column, {"grid", "gridsize", "griddim"});
}

}  // namespace portune::analysis::two_stage
