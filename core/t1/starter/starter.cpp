#include "core/t1/starter/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "core/error.hpp"
#include "core/language.hpp"
#include "core/support/text.hpp"
#include "core/t1/includes.hpp"
#include "core/t1/signature/call.hpp"
#include "core/t1/signature/macros.hpp"
#include "core/t1/signature/signature.hpp"
#include "core/t1/starter/indexing.hpp"
#include "core/t1/starter/sides.hpp"
#include "core/t1/starter/signs.hpp"
#include "core/t1/starter/structures.hpp"
#include "core/workload/element.hpp"

namespace portune::t1::starter {
namespace {

namespace fs = std::filesystem;
using signature::AddressSpace;
using signature::Declarator;
using signature::Signature;

constexpr std::string_view axis_letters = "xyz";

/// A tuning parameter.
struct Knob {
  enum class Kind : std::uint8_t { number, text, size };

  std::string name;
  /// The first is its default.
  std::vector<std::string> values;
  Kind kind = Kind::number;

  [[nodiscard]] std::string json() const {
    if (kind == Kind::size) {
      return fmt::format(R"({{"Name": "{}", "Type": "int", "Values": "[{}]"}})", name, values[0]);
    }
    std::vector<std::string> listed = values;
    std::ranges::sort(listed, {}, parse_number<int>);
    return fmt::format(
        R"({{"Name": "{0}", "Type": "{1}", "Values": [{2}{3}{2}], "Default": {2}{4}{2}}})", name,
        kind == Kind::text ? "string" : "int", kind == Kind::text ? "\"" : "",
        fmt::join(listed, ", "), values[0]);
  }
};

Language language_of_file(const fs::path& file) {
  const std::string extension = boost::to_lower_copy(file.extension().string());
  if (!is_one_of(extension, ".cl .ocl .opencl .cu .cuh")) {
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
  const char named = mentions(name, "row")   ? 'y'
                     : mentions(name, "col") ? 'x'
                                             : boost::to_lower_copy(name).back();
  return mentions(name, "block group local wg threads") && !mentions(name, "per") &&
         (named == axis || axis_letters.find(named) == std::string_view::npos);
}

/// For an integer whose name says that it is no length.
std::optional<int> small_value_for(const std::string& name) {
  if (mentions(name, "offset")) {
    return 0;
  }
  if (boost::to_lower_copy(name).starts_with("inc")) {
    return 1;
  }
  return mentions(name, "radius halo iter steps shift degree order taps ksize filter mask")
             ? std::optional(3)
             : std::nullopt;
}

bool is_count(const Declarator& parameter) {
  const signature::KernelType& type = parameter.type;
  return type.is_pointer == false && type.numbers && type.numbers->width == 1 &&
         is_integer(type.numbers->lane_type) && size_of(type.numbers->lane_type) >= 4 &&
         !small_value_for(parameter.name);
}

bool has_sign(ElementType type) {
  return with_element_type(type, []<class T>(T) { return !std::is_unsigned_v<T>; });
}

/// An argument's type, as T1 can say it.
struct TypeKeys {
  std::string keys;
  /// What a length must be multiplied by, as in `4 * `.
  std::string factor;
  /// Nothing for bare bytes.
  std::optional<ElementType> lane_type;
};

class Drafter {
 public:
  Drafter(std::string source, Language language, const std::optional<std::string>& kernel)
      : m_source(std::move(source)),
        m_language(language),
        m_text(text_of(m_source, kernel)),
        m_macros(macros_of(m_text, language)),
        m_indexing(indexing_of(m_text, m_macros)),
        m_structures(structures_of(m_text, language)),
        m_size(macro_named("n") == nullptr ? "n" : "problem_size") {
    choose_group();
    for (const UsedMacro& macro : m_macros) {
      add_knob(macro);
    }
    m_kernel = choose_kernel(signatures(""), kernel);
    instantiate();
    choose_sizes();
    find_signless();
  }

  Starter draft(const std::string& kernel_file) && {
    advise_on_launch();
    std::vector<std::string> knobs(m_knobs.size());
    std::ranges::transform(m_knobs, knobs.begin(), &Knob::json);
    std::vector<std::string> arguments;
    for (const Declarator& parameter : m_kernel.parameters.value()) {
      arguments.push_back(argument_for(parameter, arguments.size()));
    }
    if (!m_kept_signless.empty()) {
      m_advice.push_back(fmt::format(
          "Arguments: nothing in {} is negative, so faults with such data go unseen; if the "
          "kernel allows it, add a FillMinimum",
          fmt::join(m_kept_signless, ", ")));
    }
    m_advice.emplace_back(
        "ReferenceArguments: with none, outputs are compared with the default configuration's");
    std::string json = fmt::format(
        R"({{
  "Sizes": [{}],
  "ConfigurationSpace": {{
    "TuningParameters": [
      {}
    ],
    "Conditions": [{}]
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
        sizes_json(), fmt::join(knobs, ",\n      "), fmt::join(conditions(), ", "),
        to_text(m_language), m_name,
        nlohmann::json(kernel_file).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
        fmt::join(launch_keys(), ",\n    "), fmt::join(arguments, ",\n      "));
    return {std::move(json), std::move(m_advice)};
  }

 private:
  [[nodiscard]] const UsedMacro* macro_named(std::string_view name) const {
    const auto found = std::ranges::find(m_macros, name, &UsedMacro::name);
    return found == m_macros.end() ? nullptr : &*found;
  }

  /// A problem file cannot see the macros that the source defines.
  [[nodiscard]] std::string operand_for(const std::string& word) const {
    const UsedMacro* macro = macro_named(word);
    return macro != nullptr && macro->fixed ? std::to_string(*macro->fixed) : word;
  }

  [[nodiscard]] std::vector<Signature> signatures(std::string_view template_arguments) const {
    Program program{.source = m_source};
    for (const Knob& knob : m_knobs) {
      program.options.push_back(fmt::format("-D{}={}", knob.name, knob.values.front()));
    }
    return signature::read_signatures(program, m_language, template_arguments);
  }

  /// A size that is multiplied is the length of a row.
  [[nodiscard]] bool has_rows() const {
    return std::ranges::any_of(m_indexing.factors, [&](const std::string& name) {
      const std::vector<Declarator>& parameters = m_kernel.parameters.value();
      const auto parameter = std::ranges::find(parameters, name, &Declarator::name);
      const UsedMacro* macro = macro_named(name);
      return parameter != parameters.end() ? is_count(*parameter)
                                           : macro != nullptr && macro->is_problem_size();
    });
  }

  /// Buffers must hold what a size that the source defines asks for.
  [[nodiscard]] int starting_side() const {
    int side = 0;
    for (const UsedMacro& macro : m_macros) {
      side = std::max(side, macro.is_problem_size() ? macro.fixed.value_or(0) : 0);
    }
    // A smaller one is rather a count of something else.
    return side >= starting_sides[2]
               ? side
               : starting_sides.at(std::min(m_rank, starting_sides.size()) - 1);
  }

  /// Where a macro gives a size too, nothing tells which counts must equal it.
  void choose_sizes() {
    std::vector<std::string> counts;
    for (const Declarator& parameter : m_kernel.parameters.value()) {
      if (is_count(parameter) && !parameter.name.empty()) {
        counts.push_back(parameter.name);
      }
    }
    const Bounds bounds = bounds_of(m_text, m_indexing, {counts.begin(), counts.end()});
    m_rank = std::max<std::size_t>(m_group.size(), has_rows() ? 2 : 1);
    std::size_t factors = 0;
    for (std::size_t axis = 0; axis < m_group.size(); ++axis) {
      factors += bounds.axes[axis].counts.size();
      if (bounds.axes[axis].has_group_for_each) {
        m_divisors[axis] = {"1"};
      }
    }
    m_rank = std::max(m_rank, factors);
    if (std::ranges::any_of(m_macros, [](const UsedMacro& macro) {
          return macro.is_relevant && macro.is_problem_size();
        })) {
      counts.clear();
    }
    m_strides = bounds.strides;
    m_sides.emplace(bounds, counts, starting_side(), m_size);
    for (Knob& knob : m_knobs) {
      if (knob.kind == Knob::Kind::size) {
        knob.values = {m_sides->longest()};
      }
    }
  }

  [[nodiscard]] bool has_plain_sizes() const {
    return std::ranges::all_of(m_sides->sizes(),
                               [&](const Size& size) { return size.value == starting_side(); });
  }

  [[nodiscard]] std::string sizes_json() const {
    const std::string preset =
        has_plain_sizes() ? "" : fmt::format(R"(, "Presets": {{"round": {}}})", starting_side());
    std::vector<std::string> entries;
    for (const Size& size : m_sides->sizes()) {
      entries.push_back(
          fmt::format(R"({{"Name": "{}", "Default": {}{}}})", size.name, size.value, preset));
    }
    return fmt::format("{}", fmt::join(entries, ",\n            "));
  }

  void find_signless() {
    Words buffers;
    Words unsigned_buffers;
    for (const Declarator& parameter : m_kernel.parameters.value()) {
      if (parameter.type.is_pointer == true) {
        buffers.insert(parameter.name);
        if (parameter.type.numbers && !has_sign(parameter.type.numbers->lane_type)) {
          unsigned_buffers.insert(parameter.name);
        }
      }
    }
    m_signless = needing_no_sign(m_text, buffers, std::move(unsigned_buffers));
  }

  [[nodiscard]] std::string group_side(std::size_t axis) const {
    const AxisUse& use = m_indexing.axes[axis];
    if (parse_number<int>(use.required_side) || macro_named(use.required_side) != nullptr) {
      return use.required_side;
    }
    const auto named = std::ranges::find_if(m_macros, [&](const UsedMacro& macro) {
      return macro.is_relevant && !macro.is_only_tested &&
             names_group_side(macro.name, axis_letters[axis]);
    });
    if (named != m_macros.end()) {
      return named->name;
    }
    if (use.is_per_group) {
      return use.factors.front();
    }
    // On one axis, an array of a fixed length is as likely a table as a tile.
    const auto tile = std::ranges::find_if(m_macros, [&](const UsedMacro& macro) {
      return macro.is_relevant && macro.sizes_local_array &&
             (!macro.fixed || m_indexing.axes.size() > 1);
    });
    return tile != m_macros.end() ? tile->name : fmt::format("block_size_{}", axis_letters[axis]);
  }

  void choose_group() {
    const std::array<std::vector<std::string>, 3> sides = {
        {{"64", "32", "128", "256"}, {"16", "4", "8"}, {"4", "2", "8"}}};
    const auto add_side = [&](const std::string& side) {
      if (is_identifier(side) && std::ranges::count(m_knobs, side, &Knob::name) == 0) {
        m_knobs.push_back({side, sides.at(m_indexing.axes.size() - 1)});
      }
    };
    for (const AxisUse& use : m_indexing.axes) {
      const std::string& side = m_group.emplace_back(operand_for(group_side(m_group.size())));
      add_side(side);
      std::vector<std::string>& divisors = m_divisors.emplace_back(use.is_per_group ? 0 : 1, side);
      for (const std::string& factor : use.factors) {
        divisors.push_back(operand_for(factor));
      }
      if (divisors.size() == 1) {
        add_side(divisors.front());
      }
    }
  }

  void add_knob(const UsedMacro& macro) {
    auto knob = std::ranges::find(m_knobs, macro.name, &Knob::name);
    const bool is_new = knob == m_knobs.end();
    if (macro.fixed) {
      return;
    }
    if (is_new && macro.is_problem_size()) {
      m_knobs.push_back({macro.name, {m_size}, Knob::Kind::size});
      return;
    }
    if (macro.is_type || (macro.fallback && !parse_number<int>(*macro.fallback))) {
      if (is_new && is_identifier(macro.fallback.value_or("float"))) {
        m_knobs.push_back({macro.name, {macro.fallback.value_or("float")}, Knob::Kind::text});
      }
      return;
    }
    if (is_new) {
      knob = m_knobs.insert(knob, macro.is_only_tested ? Knob{macro.name, {"0", "1"}}
                                                       : Knob{macro.name, {"1", "2", "4"}});
    }
    if (macro.fallback) {
      const std::string value = std::to_string(parse_number<int>(*macro.fallback).value());
      std::erase(knob->values, value);
      knob->values.insert(knob->values.begin(), value);
    }
    if (!macro.is_relevant) {
      knob->values.resize(1);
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
    m_name = namespaces_of(m_text, m_kernel.kernel) + m_kernel.kernel + list;
    m_kernel = choose_kernel(signatures(list), m_kernel.kernel);
  }

  [[nodiscard]] std::string group_items() const {
    return fmt::format("{}", fmt::join(m_group, " * "));
  }

  /// A group is no wider than the tile that it covers.
  [[nodiscard]] std::vector<std::string> conditions() const {
    std::vector<std::string> entries;
    for (std::size_t axis = 0; axis < m_group.size(); ++axis) {
      if (std::ranges::count(m_divisors[axis], m_group[axis]) == 0 &&
          m_divisors[axis] != std::vector<std::string>{"1"}) {
        entries.push_back(fmt::format(R"({{"Expression": "{} <= {}"}})", m_group[axis],
                                      fmt::join(m_divisors[axis], " * ")));
      }
    }
    return entries;
  }

  [[nodiscard]] std::vector<std::string> launch_keys() const {
    std::vector<std::string> lengths(m_group.size());
    for (std::size_t axis = 0; axis < m_group.size(); ++axis) {
      lengths[axis] = m_sides->of_axis(axis);
    }
    std::vector<std::string> keys = {
        fmt::format(R"("ProblemSize": ["{}"])", fmt::join(lengths, R"(", ")"))};
    std::vector<std::string> sides;
    for (std::size_t axis = 0; axis < m_group.size(); ++axis) {
      const char letter = std::string_view("XYZ")[axis];
      keys.push_back(
          fmt::format(R"("GridDiv{}": ["{}"])", letter, fmt::join(m_divisors[axis], R"(", ")")));
      sides.push_back(fmt::format(R"("{}": "{}")", letter, m_group[axis]));
    }
    keys.push_back(fmt::format(R"("LocalSize": {{{}}})", fmt::join(sides, ", ")));
    if (m_indexing.has_dynamic_shared_memory) {
      keys.push_back(fmt::format(R"("SharedMemory": "8 * {}")", group_items()));
    }
    return keys;
  }

  TypeKeys type_for(const Declarator& parameter) {
    const std::optional<signature::Numbers>& numbers = parameter.type.numbers;
    // T1 has no vectors of integers.
    if (numbers && (numbers->width == 1 || !is_integer(numbers->lane_type))) {
      return {fmt::format(R"("Type": "{}")", signature::type_name(*numbers)), "",
              numbers->lane_type};
    }
    const std::optional<Layout> layout = layout_of(parameter, m_structures, m_language);
    if (layout && layout->lane_type && parameter.type.is_pointer == true) {
      return {fmt::format(R"("Type": "{}")", name_of(*layout->lane_type)),
              fmt::format("{} * ", layout->bytes / size_of(*layout->lane_type)), layout->lane_type};
    }
    m_advice.push_back(
        fmt::format("Arguments: '{}' is all zeros{}; a BinaryRaw fill can read it from a .npy file",
                    parameter.spelling, layout ? "" : ", and its TypeSize is not known"));
    constexpr std::size_t ample_bytes = 64;
    return {
        fmt::format(R"("Type": "custom", "TypeSize": {})", layout ? layout->bytes : ample_bytes),
        "", std::nullopt};
  }

  std::string value_for(const Declarator& scalar, const TypeKeys& type) {
    if (!type.lane_type) {
      return "0";
    }
    if (is_count(scalar)) {
      return '"' + m_sides->of_count(scalar.name) + '"';
    }
    if (!is_integer(*type.lane_type)) {
      // A factor of 1 would hide a multiplication that is left out, and equal ones a swap.
      constexpr std::array reals = {"0.5", "0.75", "0.375", "0.625", "0.25", "0.875", "0.125"};
      return reals.at(m_real_scalars++ % reals.size());
    }
    return std::to_string(small_value_for(scalar.name).value_or(1));
  }

  std::string fill_for(const Declarator& vector, const TypeKeys& type, bool is_input) {
    if (!type.lane_type) {
      return R"("FillValue": 0)";
    }
    if (!is_input && m_indexing.group_results.contains(vector.name)) {
      m_advice.push_back(fmt::format(
          "Arguments: {} gets a number from each group, so only its Sum is compared", vector.name));
      return R"("FillValue": 0, "Comparison": "Sum")";
    }
    const bool is_real = !is_integer(*type.lane_type);
    if (has_sign(*type.lane_type) && !m_signless.contains(vector.name)) {
      return fmt::format(R"("FillType": "Random", "FillMinimum": -{0}, "FillValue": {0})",
                         is_real ? 1 : 16);
    }
    if (is_real) {
      m_kept_signless.push_back(vector.name);
      return R"("FillType": "Random")";
    }
    // Integers may well be indices, so they stay below any length.
    if (is_input) {
      m_advice.push_back(fmt::format(
          "Arguments: {} holds numbers from 0 to 15; if they are indices, give it real ones",
          vector.name));
    }
    return R"("FillType": "Random", "FillValue": 16)";
  }

  /// Which counts give a buffer's length is not known, so it is ample for any.
  [[nodiscard]] std::string buffer_length(const std::string& name) const {
    const auto found = m_strides.find(name);
    const int stride = found == m_strides.end() ? 1 : found->second;
    // So large a one is a row's length, as in `y * 4096 + x`, and stands for a side.
    const std::size_t sides = m_rank > 1 && stride > starting_sides[1] ? m_rank - 1 : m_rank;
    return (stride == 1 ? "" : fmt::format("{} * ", stride)) + m_sides->longest() +
           (sides == 1 ? "" : fmt::format(" ** {}", sides));
  }

  std::string argument_for(const Declarator& parameter, std::size_t position) {
    if (parameter.type.is_handle) {
      throw InputError(
          fmt::format("kernel '{}' takes '{}', which a problem file cannot pass; use a buffer",
                      m_kernel.kernel, parameter.spelling));
    }
    const TypeKeys type = type_for(parameter);
    const std::string start = fmt::format(
        R"({{"Name": "{}", {}, "MemoryType")",
        parameter.name.empty() ? fmt::format("argument {}", position) : parameter.name, type.keys);
    if (parameter.type.is_pointer != true) {
      return fmt::format(R"({}: "Scalar", "FillValue": {}}})", start, value_for(parameter, type));
    }
    if (parameter.type.space == AddressSpace::local) {
      return fmt::format(R"({}: "Local", "Size": "{}{}"}})", start, type.factor, group_items());
    }
    const bool is_input = parameter.type.is_const || parameter.type.space == AddressSpace::constant;
    return fmt::format("{}: \"Vector\", \"Size\": \"{}{}\",\n       \"AccessType\": \"{}\", {}}}",
                       start, type.factor, buffer_length(parameter.name),
                       is_input ? "ReadOnly" : "ReadWrite", fill_for(parameter, type, is_input));
  }

  void advise_on_macros() {
    std::vector<std::string> tuned;
    for (const Knob& knob : m_knobs) {
      if (knob.values.size() > 1) {
        tuned.push_back(knob.name);
      }
    }
    if (!tuned.empty()) {
      m_advice.push_back(fmt::format("TuningParameters: the values of {}", fmt::join(tuned, ", ")));
    }
    for (const UsedMacro& macro : m_macros) {
      if (macro.fixed && macro.is_relevant && !macro.is_problem_size()) {
        m_advice.push_back(fmt::format(
            "TuningParameters: to tune {0}, put its #define under #ifndef {0} and start again",
            macro.name));
      }
    }
    for (const std::string& name : m_text.switches) {
      if (!signature::may_be_predefined(name) && !m_text.defined.contains(name) &&
          macro_named(name) == nullptr) {
        m_advice.push_back(fmt::format(
            "TuningParameters: to tune {0}, test it with #if, not #ifdef, and start again", name));
      }
    }
  }

  void advise_on_sizes() {
    std::vector<std::string> assignments;
    for (const Size& size : m_sides->sizes()) {
      assignments.push_back(fmt::format("{}={}", size.name, size.value));
    }
    m_advice.push_back(
        fmt::format("Sizes: every length follows from {}; tune at the size that you will run",
                    fmt::join(assignments, ",")));
    if (!has_plain_sizes()) {
      m_advice.emplace_back(
          "Sizes: they are awkward, to show faults; if the kernel needs round ones, add --size "
          "round");
    }
    if (std::ranges::none_of(m_sides->sizes(),
                             [](const Size& size) { return size.value % 2 != 0; })) {
      m_advice.push_back(fmt::format(
          "Sizes: no length is odd{}, as the kernel may not allow it; faults with those go unseen",
          has_plain_sizes() && m_rank > 1 ? " and no side differs" : ""));
    }
  }

  void advise_on_launch() {
    advise_on_sizes();
    advise_on_macros();
    std::vector<std::string> divisors;
    for (const std::vector<std::string>& axis : m_divisors) {
      divisors.insert(divisors.end(), axis.begin(), axis.end());
    }
    m_advice.push_back(fmt::format("LocalSize, GridDiv: a group of {} work-items covers {} points",
                                   group_items(), fmt::join(divisors, " * ")));
    m_advice.emplace_back("Arguments: the buffers' random data, and the scalars' values");
  }

  std::string m_source;
  Language m_language;
  KernelText m_text;
  std::vector<UsedMacro> m_macros;
  Indexing m_indexing;
  Layouts m_structures;
  std::string m_size;
  std::vector<Knob> m_knobs;
  /// For each axis, a number or a knob.
  std::vector<std::string> m_group;
  /// For each axis, the factors of the points that a group covers.
  std::vector<std::vector<std::string>> m_divisors;
  Signature m_kernel;
  std::string m_name;
  /// How many dimensions the buffers have.
  std::size_t m_rank = 1;
  /// Known once the kernel's parameters are.
  std::optional<Sides> m_sides;
  std::map<std::string, int> m_strides;
  Words m_signless;
  /// The buffers of reals among those.
  std::vector<std::string> m_kept_signless;
  std::size_t m_real_scalars = 0;
  std::vector<std::string> m_advice;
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
