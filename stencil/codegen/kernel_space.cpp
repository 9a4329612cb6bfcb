#include "stencil/codegen/kernel_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/expression/expression.hpp"
#include "core/workload/element.hpp"
#include "stencil/codegen/jamming.hpp"

namespace portune::stencil::codegen {
namespace {

/// What one work-item may come to once it is unrolled, in nodes and in pixels. Past these, builds
/// are slow and registers spill.
constexpr std::int64_t largest_item_size = 20'000;
constexpr std::int64_t most_item_pixels = 128;
/// Vectors may multiply a stencil's local arrays only this far. A CPU keeps them on a small stack.
constexpr std::int64_t most_private_bytes = 16 << 10;

std::int64_t private_array_bytes(const Stencil& stencil) {
  std::int64_t bytes = 0;
  for (const Variable& variable : stencil.variables) {
    if (variable.storage == Storage::local && variable.shape == Shape::array) {
      bytes += *variable.length * static_cast<std::int64_t>(size_of(variable.type));
    }
  }
  return bytes;
}

class SpaceBuilder {
 public:
  explicit SpaceBuilder(const Design& design) : m_design(design), m_is_3d(design.axes() == 3) {}

  KernelSpace build() {
    add_groups();
    add_tiles();
    add_vectors();
    add_unrolling();
    for (const ArgumentDesign& argument : m_design.arguments) {
      add_memories(argument);
    }
    limit_memories();
    fit_defaults();
    return std::move(m_space);
  }

 private:
  using Integers = std::vector<std::int64_t>;

  void add(const std::string& name, const Integers& values, std::int64_t preferred) {
    const bool is_offered = std::ranges::count(values, preferred) > 0;
    m_space.parameters.push_back(
        {name, {values.begin(), values.end()}, is_offered ? preferred : values.back()});
  }

  void add_switch(const std::string& name, bool is_offered, bool preferred) {
    add(name, is_offered ? Integers{0, 1} : Integers{0}, preferred ? 1 : 0);
  }

  template <class... Pieces>
  void require(fmt::format_string<Pieces...> condition, Pieces&&... pieces) {
    m_space.conditions.push_back(fmt::format(condition, std::forward<Pieces>(pieces)...));
  }

  [[nodiscard]] std::string product(std::string_view stem) const {
    return m_is_3d ? fmt::format("{0}_x * {0}_y * {0}_z", stem)
                   : fmt::format("{0}_x * {0}_y", stem);
  }

  void add_groups() {
    add("block_size_x", {8, 16, 32, 64, 128, 256}, 32);
    add("block_size_y", {1, 2, 4, 8, 16}, 2);
    if (m_is_3d) {
      add("block_size_z", {1, 2, 4}, 1);
    }
    require("32 <= {} <= 256", product("block_size"));
  }

  void add_tiles() {
    add("tile_size_x", {1, 2, 4}, 1);
    add("tile_size_y", m_is_3d ? Integers{1, 2, 4} : Integers{1, 2, 4, 8, 16}, m_is_3d ? 2 : 4);
    if (m_is_3d) {
      add("tile_size_z", {1, 2, 4, 8}, 2);
    }
    add_switch("interleaved", true, false);
    require("not interleaved or tile_size_x > 1");
    const std::int64_t most_tiles =
        largest_item_size / std::max<std::int64_t>(m_design.unrolling.size, 1);
    require("{} <= {}", product("tile_size"), std::clamp<std::int64_t>(most_tiles, 1, 16));
  }

  void add_vectors() {
    std::size_t widest = 0;
    for (const StencilArgument& argument : m_design.stencil.arguments) {
      const Variable& variable = m_design.stencil.variable(argument);
      widest = std::max(widest, variable.shape == Shape::image ? size_of(variable.type) : 0);
    }
    const bool has_vectors = m_design.lanes.has_value();
    add("vector_width",
        !has_vectors  ? Integers{1}
        : widest == 8 ? Integers{1, 2, 4, 8}
                      : Integers{1, 2, 4, 8, 16},
        widest == 8 ? 4 : 8);
    require("{} * vector_width <= {}", product("tile_size"), most_item_pixels);

    const auto is_forced_image = [](const ArgumentDesign& argument) {
      return argument.image.forced;
    };
    const bool can_align = has_vectors && m_design.unrolling.frees_all_pixels &&
                           std::ranges::none_of(m_design.arguments, is_forced_image);
    add_switch("aligned_loads", can_align, true);
    require("not aligned_loads or vector_width > 1");
    add_switch("streaming_stores", has_vectors, false);
    require("not streaming_stores or vector_width >= 8");
    add_switch("jammed", can_jam(m_design), true);
    require("not jammed or (vector_width > 1 and tile_size_y > 1)");
    if (const std::int64_t bytes = private_array_bytes(m_design.stencil);
        has_vectors && bytes > 0) {
      require("vector_width == 1 or {} * vector_width * (tile_size_y if jammed else 1) <= {}",
              bytes, most_private_bytes);
    }
  }

  void add_unrolling() {
    const auto& loops = m_design.unrolling.loops;
    for (const auto& [id, loop] : loops) {
      add(loop.parameter, loop.factors, loop.factors.back());
      for (const std::size_t inner : loop.inner) {
        require("{} == 1 or {} == {}", loop.parameter, loops.at(inner).parameter,
                loops.at(inner).factors.back());
      }
      // Lanes are shifted by constants only.
      if (loop.has_pixels) {
        require("not aligned_loads or {} == {}", loop.parameter, loop.factors.back());
      }
    }
  }

  [[nodiscard]] std::string tile_elements(std::size_t argument) const {
    const auto [left, right] = m_design.reach(argument, 0);
    std::string elements = fmt::format(
        "vector_width * (block_size_x * tile_size_x + ({} + vector_width) // vector_width + "
        "({} + vector_width) // vector_width)",
        left - 1, right - 1);
    for (std::size_t axis = 1; axis < m_design.axes(); ++axis) {
      const auto [before, after] = m_design.reach(argument, axis);
      elements +=
          fmt::format(" * (block_size_{0} * tile_size_{0} + {1})", "xyz"[axis], before + after);
    }
    return elements;
  }

  void add_memories(const ArgumentDesign& argument) {
    for (const MemoryChoice& choice : {argument.local, argument.image, argument.constant}) {
      if (choice.is_offered()) {
        add(choice.parameter, choice.forced ? Integers{1} : Integers{0, 1}, 0);
      }
    }
    // An image is read pixel by pixel, and gains nothing from a copy in another memory.
    if (argument.image.is_offered() && !argument.image.forced) {
      std::string rivals = "aligned_loads";
      for (const MemoryChoice& other : {argument.local, argument.constant}) {
        rivals += other.is_offered() ? " or " + other.parameter : "";
      }
      require("not {} or not ({})", argument.image.parameter, rivals);
    }
  }

  void limit_memories() {
    std::vector<std::string> local_bytes;
    std::vector<std::string> constant_bytes;
    std::vector<std::string> constants;
    std::int64_t most_constant_bytes = 0;
    for (std::size_t index = 0; index < m_design.arguments.size(); ++index) {
      const ArgumentDesign& argument = m_design.arguments[index];
      const Variable& variable = m_design.stencil.variable(m_design.stencil.arguments[index]);
      const auto bytes = static_cast<std::int64_t>(size_of(variable.type));
      if (argument.local.is_offered()) {
        local_bytes.push_back(
            fmt::format("{} * {} * {}", argument.local.parameter, bytes, tile_elements(index)));
      }
      if (argument.constant.is_offered()) {
        constants.push_back(argument.constant.parameter);
        constant_bytes.push_back(
            fmt::format("{} * {}", constants.back(), argument.elements * bytes));
        most_constant_bytes += argument.elements * bytes;
      }
    }
    if (!local_bytes.empty()) {
      require("{} <= {}", fmt::join(local_bytes, " + "), least_local_bytes);
    }
    if (most_constant_bytes > least_constant_bytes) {
      require("{} <= {}", fmt::join(constant_bytes, " + "), least_constant_bytes);
    }
    if (std::ssize(constants) > least_constant_arguments) {
      require("{} <= {}", fmt::join(constants, " + "), least_constant_arguments);
    }
  }

  /// The first condition that the defaults break.
  [[nodiscard]] const std::string* broken_condition() const {
    Scope scope;
    for (const Parameter& parameter : m_space.parameters) {
      scope.constants[parameter.name] = *parameter.default_value;
    }
    const auto found = std::ranges::find_if(m_space.conditions, [&](const std::string& condition) {
      return portune::Expression(condition, scope).evaluate() == Value(false);
    });
    return found == m_space.conditions.end() ? nullptr : &*found;
  }

  /// A large stencil, or a wide halo in local memory, needs less than we would like.
  void fit_defaults() {
    const std::vector<std::map<std::string, std::int64_t>> retreats{
        {{"tile_size_y", 2}, {"tile_size_z", 1}},
        {{"tile_size_y", 1}, {"jammed", 0}},
        {{"block_size_x", 8}, {"block_size_y", 4}},
        {{"vector_width", 1}, {"aligned_loads", 0}}};
    for (auto retreat = retreats.begin(); broken_condition() != nullptr; ++retreat) {
      if (retreat == retreats.end()) {
        m_design.stencil.source.refuse(
            m_design.stencil.entry().place,
            fmt::format(
                "the directives ask for more than the {} KiB of local memory, or the {} KiB "
                "of constant memory in {} arrays, that every device has",
                least_local_bytes >> 10, least_constant_bytes >> 10, least_constant_arguments));
      }
      for (Parameter& parameter : m_space.parameters) {
        if (retreat->contains(parameter.name)) {
          parameter.default_value = retreat->at(parameter.name);
        }
      }
    }
  }

  const Design& m_design;
  bool m_is_3d;
  KernelSpace m_space;
};

}  // namespace

KernelSpace derive_space(const Design& design) { return SpaceBuilder(design).build(); }

}  // namespace portune::stencil::codegen
