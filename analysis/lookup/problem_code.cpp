#include "analysis/lookup/problem_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "analysis/lookup/build_texts.hpp"
#include "analysis/lookup/c_text.hpp"
#include "core/support/overloaded.hpp"

namespace portune::analysis::lookup {
namespace {

constexpr std::string_view declarations_pattern = R"(
typedef struct {stem}_configuration {{
{members}}} {stem}_configuration;

PORTUNE_HEADER_FUNCTION const {stem}_configuration* {stem}_lookup(
    const char* device, {sizes}portune_answer* answer);
PORTUNE_HEADER_FUNCTION const {stem}_configuration* {stem}_lookup_class(
    const char* device, const char* backend, int compute_units, {sizes}portune_answer* answer);
)";

constexpr std::string_view definitions_pattern = R"(
PORTUNE_HEADER_FUNCTION const {stem}_configuration* {stem}_lookup_class(
    const char* device, const char* backend, int compute_units, {sizes}portune_answer* answer) {{
{arrays}  static const {rule}_table table = {{
      {size_count}, {device_count}, {compiler_options},
      devices, views, points, candidates, builds, terms, shapes, shape_texts}};
  const int64_t sizes[] = {{{size_names}0}};
  const int found = {rule}_choose(&table, device, backend, compute_units, sizes, answer);
  return found < 0 ? NULL : &configurations[found];
}}

PORTUNE_HEADER_FUNCTION const {stem}_configuration* {stem}_lookup(
    const char* device, {sizes}portune_answer* answer) {{
  return {stem}_lookup_class(device, NULL, 0, {size_names}answer);
}}
)";

constexpr std::string_view launch_options_declaration = R"(
/* The compiler options of the pipeline's launch with that number, from 0, or NULL if there is none.
 * `backend` is "opencl", "cuda" or NULL. */
PORTUNE_HEADER_FUNCTION const char* {stem}_launch_options(int launch, const char* backend);
)";

constexpr std::string_view launch_options_definition = R"(
PORTUNE_HEADER_FUNCTION const char* {stem}_launch_options(int launch, const char* backend) {{
{arrays}  const int is_cuda = {rule}_backend_of(backend) == {rule}_cuda;
  return launch >= 0 && launch < {launch_count} ? options[2 * launch + is_cuda] : NULL;
}}
)";

/// Each holds the values of those before it.
enum class MemberType : std::uint8_t { flag, integer, real, text };
constexpr std::array member_type_names = {"int", "long long", "double", "const char*"};

MemberType member_type_of(const Value& value) {
  return std::visit(
      Overloaded{
          [](bool) { return MemberType::flag; }, [](std::int64_t) { return MemberType::integer; },
          [](double real) { return std::isfinite(real) ? MemberType::real : MemberType::text; },
          [](const std::string&) { return MemberType::text; }},
      value);
}

/// An imported column may mix types.
std::vector<MemberType> member_types_of(const Table& table) {
  std::vector<MemberType> types(table.subject.space.parameters.size(), MemberType::flag);
  for (const Values& values : table.configurations) {
    for (std::size_t i = 0; i < types.size(); ++i) {
      types[i] = std::max(types[i], member_type_of(values[i]));
    }
  }
  return types;
}

/// Writes a table's arrays, as the constants of a function.
class ArrayWriter {
 public:
  explicit ArrayWriter(const Table& table) : m_types(member_types_of(table)) {}

  void add_all(const Table& table, const std::string& stem, const std::string& rule) {
    add(stem + "_configuration", "configurations", table.configurations);
    add(rule + "_build", "builds", table.builds);
    add(rule + "_device", "devices", table.devices);
    add(rule + "_span", "views", table.views);
    add(rule + "_point", "points", table.points);
    add(rule + "_candidate", "candidates", table.candidates);
    add(rule + "_term", "terms", table.terms);
    add("int64_t", "shapes", table.shapes);
    add("char* const", "shape_texts", table.shape_texts);
  }

  [[nodiscard]] std::string text() const { return m_long_strings + m_arrays; }

  std::string pair(const char* first, const char* second) {
    const std::string one = element(first);
    return fmt::format("{{{}, {}}}", one, element(second));
  }

  template <class Element>
  void add(const std::string& type, std::string_view name, const std::vector<Element>& elements) {
    constexpr std::size_t line_width = 100;
    std::string line;
    m_arrays += fmt::format("  static const {} {}[] = {{", type, name);
    // C has no empty arrays.
    for (const Element& one : elements.empty() ? std::vector<Element>(1) : elements) {
      const std::string item = element(one);
      if (line.empty() || line.size() + item.size() + 2 > line_width) {
        m_arrays += line + '\n';
        line = "     ";
      }
      line += ' ' + item + ',';
    }
    m_arrays += line + "\n  };\n";
  }

 private:
  std::string literal(std::string_view text) {
    if (text.size() <= longest_c_string) {
      return c_string(text);
    }
    const std::string name = fmt::format("long_text_{}", ++m_long_count);
    m_long_strings += fmt::format("  static const char {}[] = {};\n", name, c_characters(text));
    return name;
  }

  std::string member(const Value& value, MemberType type) {
    if (type == MemberType::text) {
      return literal(portune::to_text(value));
    }
    if (const bool* flag = std::get_if<bool>(&value)) {
      return *flag ? "1" : "0";
    }
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      return type == MemberType::real ? portune::to_text(static_cast<double>(*integer))
                                      : c_integer(*integer);
    }
    return portune::to_text(value);
  }

  std::string element(const Values& values) {
    std::vector<std::string> members(m_types.size());
    for (std::size_t i = 0; i < m_types.size(); ++i) {
      members[i] = member(values[i], m_types[i]);
    }
    return members.empty() ? "{0}" : fmt::format("{{{}}}", fmt::join(members, ", "));
  }

  std::string element(const char* text) { return text == nullptr ? "NULL" : literal(text); }

  std::string element(const std::string& text) { return literal(text); }

  std::string element(const portune_rule_build& build) {
    const std::string options = pair(build.options[0], build.options[1]);
    return fmt::format("{{{},\n       {}, {}}}", options, element(build.defines), build.condition);
  }

  std::string element(const portune_rule_device& device) {
    const std::string label = element(device.label);
    return fmt::format("{{{}, {}, {}, {}, {}}}", label, element(device.model), device.family,
                       device.backend, device.compute_units);
  }

  static std::string element(std::int64_t size) { return c_integer(size); }

  static std::string element(const portune_rule_span& span) {
    return fmt::format("{{{}, {}}}", span.first, span.count);
  }

  static std::string element(const portune_rule_point& point) {
    return fmt::format("{{{}, {}, {}, {}}}", point.shape, point.winner, element(point.candidates),
                       point.size_match);
  }

  static std::string element(const portune_rule_candidate& one) {
    return fmt::format("{{{}, {}, {}}}", one.configuration, one.shape, one.borrowed);
  }

  static std::string element(const portune_rule_term& term) {
    return fmt::format("{{{}, {}, {}, {}, {}}}", term.operation, term.first, term.second,
                       term.third, portune::to_text(term.number));
  }

  std::vector<MemberType> m_types;
  std::string m_arrays;
  std::string m_long_strings;
  std::size_t m_long_count = 0;
};

std::string members_of(const Table& table) {
  const std::vector<MemberType> types = member_types_of(table);
  Identifiers names;
  std::string members;
  for (std::size_t i = 0; i < types.size(); ++i) {
    members += fmt::format("  {} {};\n", member_type_names.at(static_cast<std::size_t>(types[i])),
                           names.member(table.subject.space.parameters[i].name));
  }
  return members.empty() ? "  int unused; /* The problem has no parameters. */\n" : members;
}

ProblemCode lookup_code(const Table& table, const std::string& stem, const std::string& rule) {
  Identifiers names;
  std::string size_names;
  std::string sizes;
  for (const std::string& size : table.subject.size_names) {
    // Applications often have a macro with the name of a size.
    const std::string name = names.distinct("size_" + c_word(size));
    size_names += name + ", ";
    sizes += "int64_t " + name + ", ";
  }
  ArrayWriter arrays(table);
  arrays.add_all(table, stem, rule);
  const std::string options = arrays.pair(table.compiler_options[0], table.compiler_options[1]);
  return {fmt::format(declarations_pattern, fmt::arg("stem", stem), fmt::arg("sizes", sizes),
                      fmt::arg("members", members_of(table))),
          fmt::format(definitions_pattern, fmt::arg("stem", stem), fmt::arg("rule", rule),
                      fmt::arg("sizes", sizes), fmt::arg("size_names", size_names),
                      fmt::arg("arrays", arrays.text()), fmt::arg("compiler_options", options),
                      fmt::arg("size_count", table.subject.size_names.size()),
                      fmt::arg("device_count", table.devices.size()))};
}

ProblemCode launch_options_code(const Table& table, const std::string& stem,
                                const std::string& rule) {
  const std::size_t launch_count = table.subject.launch_options.size();
  std::vector<std::string> options;
  for (std::size_t launch = 0; launch < launch_count; ++launch) {
    std::ranges::move(compiler_options_of(table.subject, launch), std::back_inserter(options));
  }
  ArrayWriter arrays(table);
  arrays.add("char* const", "options", options);
  return {fmt::format(launch_options_declaration, fmt::arg("stem", stem)),
          fmt::format(launch_options_definition, fmt::arg("stem", stem), fmt::arg("rule", rule),
                      fmt::arg("arrays", arrays.text()), fmt::arg("launch_count", launch_count))};
}

}  // namespace

ProblemCode code_of(const Table& table, const std::string& stem, const std::string& rule) {
  ProblemCode code = lookup_code(table, stem, rule);
  if (table.subject.launch_options.size() > 1) {
    const ProblemCode of_launches = launch_options_code(table, stem, rule);
    code.declarations += of_launches.declarations;
    code.definitions += of_launches.definitions;
  }
  return code;
}

}  // namespace portune::analysis::lookup
