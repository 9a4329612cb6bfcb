#include "core/t1/starter/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/language.hpp"
#include "core/t1/includes.hpp"
#include "core/t1/signature/call.hpp"
#include "core/t1/signature/signature.hpp"
#include "core/t1/starter/usage.hpp"
#include "core/text.hpp"

namespace portune::t1::starter {
namespace {

namespace fs = std::filesystem;
using signature::AddressSpace;
using signature::Declarator;
using signature::Signature;

/// The side of a problem of 1, 2 or 3 dimensions that a CPU tunes in seconds.
constexpr std::array<int, 3> starting_sides = {65536, 256, 32};
constexpr std::string_view axis_letters = "xyz";

/// A tuning parameter. Its first value is its default.
struct Knob {
  std::string name;
  std::vector<std::string> values;
  bool is_text = false;

  [[nodiscard]] std::string json() const {
    const std::string_view quote = is_text ? "\"" : "";
    return fmt::format(
        R"({{"Name": "{0}", "Type": "{1}", "Values": [{2}{3}{2}], "Default": {2}{4}{2}}})", name,
        is_text ? "string" : "int", quote, fmt::join(values, ", "), values.front());
  }
};

Language language_of_file(const fs::path& file) {
  const std::string extension = boost::to_lower_copy(file.extension().string());
  if (!signature::is_one_of(extension, ".cl .ocl .opencl .cu .cuh")) {
    throw InputError(file.string() + ": expected a kernel's file, ending in .cl or .cu");
  }
  return extension.starts_with(".cu") ? Language::cuda : Language::opencl;
}

std::string whole_source(const fs::path& file, Language language) {
  ProblemBundle bundle;
  Files files = Files::gathering(bundle);
  const std::optional<TextFile> text = files.find_text(file, std::array{fs::path()});
  if (!text) {
    throw InputError(file.string() + ": there is no such file");
  }
  return expand_includes(*text, {.language = language}, files).text;
}

Signature choose_kernel(const std::vector<Signature>& all, const std::optional<std::string>& name) {
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Signature::kernel);
  if (all.empty()) {
    throw InputError(
        "no kernel can be found in it; see that it compiles, with its includes beside it");
  }
  const auto chosen = std::ranges::find(all, name.value_or(names.front()), &Signature::kernel);
  if (chosen == all.end() || (!name && all.size() > 1)) {
    throw InputError(fmt::format(
        "{}choose one with --kernel: {}",
        name ? fmt::format("it has no kernel '{}'; ", *name) : "it has several kernels; ",
        fmt::join(names, ", ")));
  }
  if (!chosen->parameters) {
    throw InputError(fmt::format("what kernel '{}' takes depends on the compiler", chosen->kernel));
  }
  return *chosen;
}

/// For names such as `block_size_y`, `WG_SIZE` and `BLOCK_X`.
bool names_group_side(const std::string& name, char axis) {
  const std::string lower = boost::to_lower_copy(name);
  const auto holds = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
  const char named = holds("row") ? 'y' : holds("col") ? 'x' : lower.back();
  return std::ranges::any_of(split("block group local wg threads", ' '), holds) && !holds("per") &&
         (named == axis || axis_letters.find(named) == std::string_view::npos);
}

class Drafter {
 public:
  Drafter(std::string source, Language language, const std::optional<std::string>& kernel)
      : m_source(std::move(source)), m_language(language), m_usage(usage_of(m_source, language)) {
    choose_group();
    for (const OpenMacro& macro : m_usage.macros) {
      add_knob(macro);
    }
    m_kernel = choose_kernel(signatures(""), kernel);
    instantiate();
    m_rank = m_usage.dimensions;
    for (const Declarator& parameter : m_kernel.parameters.value()) {
      // A size that is multiplied is the length of a row.
      if (m_rank == 1 && is_count(parameter) && m_usage.factors.contains(parameter.name)) {
        m_rank = 2;
      }
    }
  }

  Starter draft(const std::string& kernel_file) && {
    std::vector<std::string> knobs(m_knobs.size());
    std::ranges::transform(m_knobs, knobs.begin(), &Knob::json);
    std::vector<std::string> arguments;
    for (const Declarator& parameter : m_kernel.parameters.value()) {
      arguments.push_back(argument_for(parameter, arguments.size()));
    }
    std::string json = fmt::format(
        R"({{
  "Sizes": [{{"Name": "{}", "Default": {}}}],
  "ConfigurationSpace": {{
    "TuningParameters": [
      {}
    ],
    "Conditions": []
  }},
  "KernelSpecification": {{
    "Language": "{}",
    "KernelName": "{}",
    "KernelFile": {},
    {},
    "Arguments": [
      {}
    ],
    "ReferenceArguments": []
  }}
}}
)",
        m_size, starting_sides.at(m_rank - 1), fmt::join(knobs, ",\n      "), to_text(m_language),
        m_name,
        nlohmann::json(kernel_file).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
        fmt::join(launch_keys(), ",\n    "), fmt::join(arguments, ",\n      "));
    return {std::move(json), advice()};
  }

 private:
  static bool is_count(const Declarator& parameter) {
    const signature::KernelType& type = parameter.type;
    return type.is_pointer == false && type.numbers && type.numbers->width == 1 &&
           is_integer(type.numbers->lane_type) && size_of(type.numbers->lane_type) >= 4;
  }

  [[nodiscard]] std::vector<Signature> signatures(std::string_view template_arguments) const {
    Program program{.source = m_source};
    for (const Knob& knob : m_knobs) {
      program.options.push_back(fmt::format("-D{}={}", knob.name, knob.values.front()));
    }
    return signature::read_signatures(program, m_language, template_arguments);
  }

  [[nodiscard]] std::string group_side(std::size_t axis) const {
    const std::vector<OpenMacro>& macros = m_usage.macros;
    if (!m_usage.required_group.empty()) {
      const std::string& side = m_usage.required_group[axis];
      if (!is_identifier(side) || std::ranges::count(macros, side, &OpenMacro::name) > 0) {
        return side;
      }
    }
    auto found = std::ranges::find_if(macros, [&](const OpenMacro& macro) {
      return !macro.is_only_tested && names_group_side(macro.name, axis_letters[axis]);
    });
    if (found == macros.end()) {
      found = std::ranges::find_if(macros, &OpenMacro::sizes_local_array);
    }
    return found != macros.end() ? found->name : fmt::format("block_size_{}", axis_letters[axis]);
  }

  void choose_group() {
    const std::array<std::vector<std::string>, 3> sides = {
        {{"64", "32", "128", "256"}, {"16", "4", "8"}, {"4", "2", "8"}}};
    for (std::size_t axis = 0; axis < m_usage.dimensions; ++axis) {
      const std::string& side = m_group.emplace_back(group_side(axis));
      if (is_identifier(side) && std::ranges::count(m_knobs, side, &Knob::name) == 0) {
        m_knobs.push_back({side, sides.at(m_usage.dimensions - 1)});
      }
    }
  }

  void add_knob(const OpenMacro& macro) {
    if (macro.name == m_size) {
      m_size = "problem_size";
    }
    auto knob = std::ranges::find(m_knobs, macro.name, &Knob::name);
    if (macro.is_type || (macro.fallback && !parse_number<int>(*macro.fallback))) {
      if (knob == m_knobs.end() && is_identifier(macro.fallback.value_or("float"))) {
        m_knobs.push_back({macro.name, {macro.fallback.value_or("float")}, true});
      }
      return;
    }
    if (knob == m_knobs.end()) {
      knob = m_knobs.insert(knob, macro.is_only_tested ? Knob{macro.name, {"0", "1"}}
                                                       : Knob{macro.name, {"1", "2", "4"}});
    }
    if (macro.fallback) {
      const std::string value = std::to_string(parse_number<int>(*macro.fallback).value());
      std::erase(knob->values, value);
      knob->values.insert(knob->values.begin(), value);
    }
  }

  /// The side of a work-group that a template's parameter is named after, or else a new knob.
  std::string number_for(const std::string& name) {
    for (std::size_t axis = 0; axis < m_group.size(); ++axis) {
      if (names_group_side(name, axis_letters[axis])) {
        return m_group[axis];
      }
    }
    // A macro of the same name would spoil the template.
    return m_knobs.emplace_back(Knob{name + "_value", {"1", "2", "4"}}).name;
  }

  /// A template's types become float, and its numbers parameters.
  void instantiate() {
    std::vector<std::string> arguments;
    arguments.reserve(m_kernel.template_parameters.size());
    for (const auto& [name, is_type] : m_kernel.template_parameters) {
      arguments.push_back(is_type ? "float" : number_for(name));
    }
    const std::string list =
        arguments.empty() ? "" : fmt::format("<{}>", fmt::join(arguments, ", "));
    m_name = m_kernel.kernel + list;
    m_kernel = choose_kernel(signatures(list), m_kernel.kernel);
  }

  [[nodiscard]] std::string group_items() const {
    return fmt::format("{}", fmt::join(m_group, " * "));
  }

  [[nodiscard]] std::vector<std::string> launch_keys() const {
    std::vector<std::string> keys = {fmt::format(
        R"("ProblemSize": ["{}"])", fmt::join(std::vector(m_group.size(), m_size), R"(", ")"))};
    std::vector<std::string> sides;
    for (const std::string& side : m_group) {
      const char axis = std::string_view("XYZ")[sides.size()];
      keys.push_back(fmt::format(R"("GridDiv{}": ["{}"])", axis, side));
      sides.push_back(fmt::format(R"("{}": "{}")", axis, side));
    }
    keys.push_back(fmt::format(R"("LocalSize": {{{}}})", fmt::join(sides, ", ")));
    if (m_usage.has_dynamic_shared_memory) {
      keys.push_back(fmt::format(R"("SharedMemory": "8 * {}")", group_items()));
    }
    return keys;
  }

  /// The members that give the type, and by what a length must be multiplied to make up for it.
  std::pair<std::string, std::string> type_for(const Declarator& parameter) {
    const std::optional<signature::Numbers>& numbers = parameter.type.numbers;
    if (!numbers) {
      m_unknown_types.push_back(fmt::format("'{}'", parameter.spelling));
      return {R"("Type": "custom", "TypeSize": 64)", ""};
    }
    if (numbers->width == 1 || !is_integer(numbers->lane_type)) {
      return {fmt::format(R"("Type": "{}")", signature::type_name(*numbers)), ""};
    }
    // T1 has no vectors of integers.
    const std::size_t lanes =
        numbers->width == 3 && m_language == Language::opencl ? 4 : numbers->width;
    if (parameter.type.is_pointer == true) {
      return {fmt::format(R"("Type": "{}")", name_of(numbers->lane_type)),
              fmt::format("{} * ", lanes)};
    }
    return {fmt::format(R"("Type": "custom", "TypeSize": {})", lanes * size_of(numbers->lane_type)),
            ""};
  }

  /// Integers may well be indices, so they stay below any length.
  static std::string fill_for(const signature::KernelType& type) {
    if (!type.numbers) {
      return R"("FillValue": 0)";
    }
    return is_integer(type.numbers->lane_type) ? R"("FillType": "Random", "FillValue": 16)"
                                               : R"("FillType": "Random")";
  }

  std::string argument_for(const Declarator& parameter, std::size_t position) {
    const signature::KernelType& type = parameter.type;
    const auto [type_keys, factor] = type_for(parameter);
    const std::string start = fmt::format(
        R"({{"Name": "{}", {}, "MemoryType")",
        parameter.name.empty() ? fmt::format("argument {}", position) : parameter.name, type_keys);
    if (type.is_pointer != true) {
      const bool is_number = type_keys.find("custom") == std::string::npos;
      return fmt::format(R"({}: "Scalar", "FillValue": {}}})", start,
                         is_count(parameter) ? '"' + m_size + '"'
                         : is_number         ? "1"
                                             : "0");
    }
    if (type.space == AddressSpace::local) {
      return fmt::format(R"({}: "Local", "Size": "{}{}"}})", start, factor, group_items());
    }
    const bool is_input = type.is_const || type.space == AddressSpace::constant;
    return fmt::format("{}: \"Vector\", \"Size\": \"{}{}\",\n       \"AccessType\": \"{}\", {}}}",
                       start, factor, fmt::join(std::vector(m_rank, m_size), " * "),
                       is_input ? "ReadOnly" : "ReadWrite", fill_for(type));
  }

  [[nodiscard]] std::vector<std::string> advice() const {
    std::vector<std::string> names(m_knobs.size());
    std::ranges::transform(m_knobs, names.begin(), &Knob::name);
    std::vector<std::string> advice = {
        fmt::format("TuningParameters: the values of {}", fmt::join(names, ", ")),
        fmt::format(
            "ProblemSize, GridDiv, LocalSize: one work-item for each point, in groups of {}",
            group_items()),
        fmt::format(
            "Arguments: every length and count comes from the size {}, and the data is random",
            m_size),
        "ReferenceArguments: with none, results are compared with the default configuration's",
        R"(Arguments: an output with a partial sum for each work-group needs "Comparison": "Sum")"};
    for (const std::string& spelling : m_unknown_types) {
      advice.push_back(fmt::format("Arguments: the Type or TypeSize of {}", spelling));
    }
    return advice;
  }

  std::string m_source;
  Language m_language;
  Usage m_usage;
  std::vector<Knob> m_knobs;
  /// For each axis, a number or a knob.
  std::vector<std::string> m_group;
  Signature m_kernel;
  std::string m_name;
  std::string m_size = "n";
  /// How many dimensions the buffers have.
  std::size_t m_rank = 1;
  std::vector<std::string> m_unknown_types;
};

}  // namespace

Starter starter_for(const fs::path& file, const std::optional<std::string>& kernel,
                    const fs::path& folder) {
  const Language language = language_of_file(file);
  std::string source = whole_source(file, language);
  try {
    return Drafter(std::move(source), language, kernel).draft(fs::proximate(file, "." / folder));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace portune::t1::starter
