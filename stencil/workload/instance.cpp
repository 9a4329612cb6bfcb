#include "stencil/workload/instance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "stencil/workload/argument_text.hpp"
#include "stencil/workload/data_file.hpp"
#include "stencil/workload/default_data.hpp"

namespace portune::stencil {
namespace {

/// The `--arg` that names the rotations, unless the stencil has an argument of that name.
constexpr const char* swap_argument = "swap";

template <class Given>
std::map<std::string, Given> given_by_name(const std::vector<std::string>& names,
                                           const std::vector<std::optional<Given>>& answers) {
  std::map<std::string, Given> given;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const std::optional<Given>& answer = answers[i]) {
      given.emplace(names[i], *answer);
    }
  }
  return given;
}

class Instantiation {
 public:
  explicit Instantiation(SourceSetup& setup) : m_setup(setup) {}

  Instance run() && {
    const InputFile source = m_setup.source();
    const std::filesystem::path path = source.path;
    m_instance.name = path.has_extension() ? path.stem() : path;
    m_instance.stencil = parse_stencil(path, source.contents);
    m_instance.notes = m_instance.stencil.warnings;
    open_files();
    m_instance.grid = settle_grid(m_instance.stencil, m_files, m_setup);
    read_flags();
    m_instance.givens.extent = m_instance.grid.extent;
    m_instance.contents.resize(m_files.size());
    for (std::size_t argument = 0; argument < m_files.size(); ++argument) {
      settle(argument);
    }
    m_instance.analysis = analyse(m_instance.stencil, m_instance.givens);
    require_lengths();
    settle_rotations();
    if (!m_defaults.empty()) {
      m_instance.notes.push_back(fmt::format("{} takes --arg {} by default", m_instance.name,
                                             fmt::join(m_defaults, " --arg ")));
    }
    return std::move(m_instance);
  }

 private:
  [[nodiscard]] std::vector<std::string> names_but(Shape excluded) const {
    std::vector<std::string> names;
    for (const StencilArgument& argument : m_instance.stencil.arguments) {
      if (const Variable& variable = m_instance.stencil.variable(argument);
          variable.shape != excluded) {
        names.push_back(variable.name);
      }
    }
    return names;
  }

  void open_files() {
    const std::vector<std::string> names = names_but(Shape::scalar);
    const auto files = given_by_name(names, m_setup.inputs(names));
    for (const StencilArgument& argument : m_instance.stencil.arguments) {
      const Variable& variable = m_instance.stencil.variable(argument);
      std::optional<DataFile>& file = m_files.emplace_back();
      if (const auto given = files.find(variable.name); given != files.end()) {
        file.emplace(given->second, variable);
      }
    }
  }

  void read_flags() {
    std::vector<std::string> names = names_but(Shape::image);
    m_offers_swap = std::ranges::count(names, swap_argument) == 0;
    if (m_offers_swap) {
      names.emplace_back(swap_argument);
    }
    m_flags = given_by_name(names, m_setup.arguments(names));
  }

  /// What `parse` makes of the flag's text.
  [[nodiscard]] auto from_flag(const std::string& name, const auto& parse) const {
    try {
      return parse(m_flags.at(name));
    } catch (const InputError& error) {
      throw InputError(fmt::format("--arg {}: {}", name, error.what()));
    }
  }

  void settle(std::size_t argument) {
    std::optional<DataFile>& file = m_files[argument];
    const Shape shape = m_instance.variable(argument).shape;
    if (shape == Shape::scalar) {
      settle_scalar(argument);
    } else if (shape == Shape::array) {
      settle_array(argument);
    } else if (file) {
      m_instance.contents[argument] = file->take_image(m_instance.grid.shape());
    }
  }

  void settle_scalar(std::size_t argument) {
    const Variable& variable = m_instance.variable(argument);
    Number& value = m_instance.givens.values[m_instance.stencil.arguments[argument].variable];
    if (m_flags.contains(variable.name)) {
      value = from_flag(variable.name,
                        [&](std::string_view text) { return parse_scalar(text, variable.type); });
    } else {
      value = default_scalar(variable, m_instance.grid);
      m_defaults.push_back(variable.name + '=' + scalar_text(value, variable.type));
    }
  }

  void settle_array(std::size_t argument) {
    const Variable& variable = m_instance.variable(argument);
    std::optional<DataFile>& file = m_files[argument];
    const bool has_flag = m_flags.contains(variable.name);
    if (has_flag && file) {
      file->refuse("--arg gives its values too");
    }
    if (!has_flag && !file) {
      return;
    }
    Array array = file ? file->take_array() : from_flag(variable.name, [&](std::string_view text) {
      return parse_array(text, variable.type);
    });
    const auto length = static_cast<std::int64_t>(array.length());
    if (variable.length.value_or(length) != length) {
      throw InputError(fmt::format("{} {}: {} values are given, and the stencil declares {}",
                                   file ? "--input" : "--arg", variable.name, length,
                                   variable.length.value_or(length)));
    }
    if (!variable.length) {
      m_instance.givens.lengths[m_instance.stencil.arguments[argument].variable] = length;
    }
    m_instance.contents[argument] = std::move(array);
  }

  void require_lengths() const {
    for (std::size_t argument = 0; argument < m_files.size(); ++argument) {
      const Variable& variable = m_instance.variable(argument);
      if (variable.shape == Shape::array && !m_instance.analysis.arguments[argument].length) {
        m_instance.stencil.source.refuse(
            variable.place,
            fmt::format("the indices do not tell how long '{0}' is; declare it as {0}[LENGTH], or "
                        "give its values with --arg {0}=... or --input {0}=FILE",
                        variable.name));
      }
    }
  }

  void settle_rotations() {
    const Stencil& stencil = m_instance.stencil;
    const bool is_given = m_offers_swap && m_flags.contains(swap_argument);
    const auto parse = [&](std::string_view text) { return parse_rotations(text, stencil); };
    std::vector<Rotation> rotations =
        is_given ? from_flag(swap_argument, parse) : default_rotations(stencil);
    if (m_instance.grid.steps > 1) {
      if (!is_given) {
        m_defaults.push_back(
            fmt::format("{}={}", swap_argument, rotations_text(rotations, stencil)));
      }
      m_instance.rotations = std::move(rotations);
    }
  }

  SourceSetup& m_setup;
  Instance m_instance;
  /// As Stencil::arguments.
  std::vector<std::optional<DataFile>> m_files;
  std::map<std::string, std::string> m_flags;
  bool m_offers_swap = true;
  /// As `--arg` would take them.
  std::vector<std::string> m_defaults;
};

}  // namespace

std::int64_t Instance::length(std::size_t argument) const {
  return variable(argument).shape == Shape::image
             ? grid.pixels()
             : std::max<std::int64_t>(analysis.arguments[argument].length.value_or(1), 1);
}

Instance instantiate(SourceSetup& setup) { return Instantiation(setup).run(); }

}  // namespace portune::stencil
