#include "core/space/space.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <limits>

#include "cli/commands.hpp"
#include "cli/problem_arguments.hpp"
#include "core/error.hpp"
#include "core/space/groups.hpp"
#include "core/variants.hpp"
#include "worker/sized_problems.hpp"

namespace portune::cli {
namespace {

/// Further members for a pipeline that is searched by groups; else empty.
std::string group_members(const Space& space) {
  const std::vector<ParameterGroup> groups = independent_groups(space);
  if (groups.empty()) {
    return {};
  }
  std::vector<std::string> entries;
  entries.reserve(groups.size());
  for (const ParameterGroup& group : groups) {
    // Parameters are identifiers, and need no escaping.
    entries.push_back(fmt::format(R"({{"parameters": ["{}"], "valid": {}}})",
                                  fmt::join(group.names(space), R"(", ")"), group.space.size()));
  }
  return fmt::format(R"(, "separate": {}, "groups": [{}])", separate_size(space, groups),
                     fmt::join(entries, ", "));
}

class SpaceCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "space",
            .summary = "Counts a problem's configurations, without a device or the kernel file",
            .example = "portune space blur.json"};
  }

  void declare(Arguments& arguments) override {
    declare_problem(arguments, m_problem);
    arguments.flag("--json", m_json, "Changes nothing: the counts are always JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    std::uint64_t cartesian = 0;
    std::uint64_t valid = 0;
    std::string groups;
    const std::vector<ListedSize> variants =
        variants_at({m_problem.sizes}, worker::defining_parameters(m_problem));
    for (const ListedSize& variant : variants) {
      const Space space = worker::space_at(m_problem, variant);
      cartesian = sum_with_combinations(cartesian, space);
      valid += space.size();
      // Each variant has groups of its own.
      if (variants.size() == 1) {
        groups = group_members(space);
      }
    }
    fmt::print("{{\"cartesian\": {}, \"valid\": {}{}}}\n", cartesian, valid, groups);
    return Exit::done;
  }

 private:
  [[nodiscard]] std::uint64_t sum_with_combinations(std::uint64_t sum, const Space& space) const {
    try {
      if (space.cartesian_size() > std::numeric_limits<std::uint64_t>::max() - sum) {
        throw InputError("its problems have too many combinations to count in 64 bits");
      }
      return sum + space.cartesian_size();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", m_problem.name, error.what()));
    }
  }

  worker::ProblemRequest m_problem;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> space_command() { return std::make_unique<SpaceCommand>(); }

}  // namespace portune::cli
