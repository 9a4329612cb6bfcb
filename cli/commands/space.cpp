#include "core/space/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "cli/arguments/problem_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "core/error.hpp"
#include "core/space/groups.hpp"
#include "core/variants.hpp"
#include "worker/sized_problems.hpp"

namespace portune::cli {
namespace {

/// What a search by groups tries of a pipeline, added up over its defining parameters' values.
class GroupCounts {
 public:
  void add(const Space& space) {
    const std::vector<ParameterGroup> groups = independent_groups(space);
    m_separate += groups.empty() ? space.size() : separate_size(space, groups);
    for (const ParameterGroup& group : groups) {
      const std::vector<std::string> names = group.names(space);
      const auto known = std::ranges::find(m_groups, names, &Count::parameters);
      (known != m_groups.end() ? *known : m_groups.emplace_back(Count{names})).valid +=
          group.space.size();
    }
  }

  /// Further members of the JSON object; empty if there are no groups.
  [[nodiscard]] std::string members() const {
    std::vector<std::string> entries;
    entries.reserve(m_groups.size());
    for (const auto& [parameters, valid] : m_groups) {
      // Parameters are identifiers, and need no escaping.
      entries.push_back(fmt::format(R"({{"parameters": ["{}"], "valid": {}}})",
                                    fmt::join(parameters, R"(", ")"), valid));
    }
    return entries.empty() ? ""
                           : fmt::format(R"(, "separate": {}, "groups": [{}])", m_separate,
                                         fmt::join(entries, ", "));
  }

 private:
  struct Count {
    std::vector<std::string> parameters;
    std::uint64_t valid = 0;
  };

  std::uint64_t m_separate = 0;
  std::vector<Count> m_groups;
};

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
    GroupCounts groups;
    const std::vector<ListedSize> variants =
        variants_at({m_problem.sizes}, worker::defining_parameters(m_problem));
    for (const ListedSize& variant : variants) {
      const Space space = worker::space_at(m_problem, variant);
      cartesian = sum_with_combinations(cartesian, space);
      valid += space.size();
      groups.add(space);
    }
    fmt::print("{{\"cartesian\": {}, \"valid\": {}{}}}\n", cartesian, valid, groups.members());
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
