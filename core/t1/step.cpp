#include "core/t1/step.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/digest.hpp"
#include "core/value.hpp"
#include "core/workload/program_text.hpp"

namespace portune::t1 {
namespace {

constexpr std::int64_t max_repeats = 1'000'000;

BufferId swappable_buffer(const Node& name, std::span<const VectorArgument> vectors) {
  const auto found = std::ranges::find_if(
      vectors, [&](const VectorArgument& vector) { return vector.buffer.name == name.text(); });
  if (found == vectors.end() || found->buffer.access == Access::read_only) {
    name.fail(fmt::format("no writable Vector is named '{}'", name.text()));
  }
  return static_cast<BufferId>(found - vectors.begin());
}

std::int64_t repeat_count(const Formula& repeats, std::span<const Value> configuration) {
  const std::int64_t count = repeats.integer(configuration);
  if (count < 0 || count > max_repeats) {
    repeats.place().fail(
        fmt::format("{} is not between 0 and the limit of {}", count, max_repeats));
  }
  return count;
}

}  // namespace

Step::Step(LaunchEntry entry, const Source& source, Arguments arguments,
           std::span<const Parameter> parameters, Files& files, Notes& notes)
    : m_entry(std::move(entry)),
      m_arguments(std::move(arguments)),
      m_kernel(source, parameters, files, notes),
      m_check(source, m_arguments.declared),
      m_seen(m_kernel.parameters_seen(parameters, m_entry.geometry)) {
  for (const Symbol& symbol : m_arguments.symbols) {
    if (is_identifier(symbol.name) && !m_kernel.may_mention(symbol.name)) {
      notes.push_back(
          source.keys.at("KernelFile")
              .place()
              .locate(fmt::format("it has no variable '{}' for the argument of that name to fill",
                                  symbol.name)));
    }
  }
  if (m_entry.stage) {
    confine_to_scope(source, parameters);
    read_swaps();
  }
  if (m_entry.repeats && m_entry.repeats->is_constant()) {
    // A fault that every configuration would meet is the file's.
    repeat_count(*m_entry.repeats, {});
  }
}

void Step::confine_to_scope(const Source& source, std::span<const Parameter> parameters) {
  const PipelineStage& stage = *m_entry.stage;
  const Words used = m_kernel.words_used(parameters);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const auto& [name, values, default_value, binding, uniform] = parameters[i];
    const bool is_seen = m_seen.contains(i);
    m_macros.push_back({.name = name, .binding = is_seen ? Binding::build : Binding::launch});
    if (!is_seen || std::ranges::count(stage.parameters, name) > 0) {
      continue;
    }
    if (values.size() > 1 && used.contains(name)) {
      source.specification.fail(fmt::format(
          "the kernel uses '{}', which is scoped to another launch; add it to this one's "
          "Parameters, or pass what the kernel needs of it as a Scalar",
          name));
    }
    m_fixed.emplace_back(i, default_value && values.size() > 1 ? *default_value : values.front());
    // One that sets the number of groups may still reach the source through `grid_size_x`.
    if (std::ranges::count(stage.inherited, name) == 0) {
      m_seen.erase(i);
    }
  }
}

void Step::read_swaps() {
  const std::optional<Node> swap = m_entry.keys.find("Swap");
  if (!swap) {
    return;
  }
  const std::vector<Node> items = swap->items();
  for (const Node& pair : items.empty() || items.front().is_list() ? items : std::vector{*swap}) {
    const std::vector<Node> names = pair.items();
    if (names.size() != 2) {
      pair.fail("expected the names of two Vectors");
    }
    const auto [first, second] =
        m_swaps.emplace_back(swappable_buffer(names[0], m_arguments.vectors),
                             swappable_buffer(names[1], m_arguments.vectors));
    const Buffer& one = m_arguments.vectors[first].buffer;
    const Buffer& other = m_arguments.vectors[second].buffer;
    if (first == second || one.type != other.type || one.length != other.length) {
      pair.fail("expected two different Vectors of one Type and Size");
    }
  }
}

signature::Findings Step::inspect(const Configuration& configuration) const {
  if (naming(m_entry.stage, [&] { return launch_count(configuration.values()); }) == 0) {
    return {};
  }
  return m_check.findings(with_definitions(program(configuration), configuration),
                          m_kernel.name(configuration));
}

Program Step::program(const Configuration& configuration) const {
  if (!m_entry.stage) {
    return m_kernel.program(configuration, m_entry.geometry, configuration.values());
  }
  Values values(configuration.values().begin(), configuration.values().end());
  for (const auto& [position, value] : m_fixed) {
    values[position] = value;
  }
  const Configuration confined(m_macros, values);
  return with_definitions(
      naming(m_entry.stage,
             [&] { return m_kernel.program(confined, m_entry.geometry, configuration.values()); }),
      confined);
}

std::int64_t Step::launch_count(std::span<const Value> configuration) const {
  if (m_entry.condition && m_entry.condition->number(configuration) == 0) {
    return 0;
  }
  return m_entry.repeats ? repeat_count(*m_entry.repeats, configuration) : 1;
}

void Step::run(const Configuration& configuration, std::size_t program, Queue& queue) const {
  const std::span<const Value> values = configuration.values();
  const std::int64_t count = naming(m_entry.stage, [&] { return launch_count(values); });
  if (count == 0) {
    return;
  }
  const Launch launch = naming(m_entry.stage, [&] {
    return Launch{.program = program,
                  .kernel = m_kernel.name(configuration),
                  .groups = m_entry.geometry.groups(values),
                  .group_size = m_entry.geometry.group_size(values),
                  .arguments = m_arguments.bind(values),
                  .symbols = m_arguments.symbols};
  });
  for (std::int64_t i = 0; i < count; ++i) {
    queue.launch(launch);
    for (const auto& [first, second] : m_swaps) {
      queue.swap(first, second);
    }
  }
}

Identity Step::identity() const {
  Identity identity = {{"launch geometry", digest(m_entry.geometry.meaning())}};
  identity.merge(m_kernel.identity());
  identity.merge(m_arguments.identity());
  if (!m_entry.stage) {
    return identity;
  }
  const auto meaning = [](const std::optional<Formula>& formula) {
    return formula ? formula->meaning() : "1";
  };
  std::string text =
      fmt::format("{} if {} times {} of {}\n", m_entry.stage->name, meaning(m_entry.condition),
                  meaning(m_entry.repeats), fmt::join(m_arguments.names, ","));
  for (const auto& [first, second] : m_swaps) {
    text += fmt::format("swap {} {}\n", first, second);
  }
  for (const auto& [position, value] : m_fixed) {
    text += fmt::format("{}={}\n", m_macros[position].name, to_text(value));
  }
  identity["launches"] = digest(text);
  return identity;
}

}  // namespace portune::t1
