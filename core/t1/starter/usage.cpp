#include "core/t1/starter/usage.hpp"

#include <algorithm>
#include <map>

#include "core/t1/signature/declarator.hpp"
#include "core/t1/signature/macros.hpp"

namespace portune::t1::starter {
namespace {

using signature::is_one_of;
using signature::Tokens;

constexpr std::string_view qualifier_words =
    "const volatile restrict __restrict __restrict__ static inline extern constexpr register "
    "global local constant private read_only write_only read_write";
constexpr std::string_view type_introducers = "struct class union enum typename namespace using";
constexpr std::string_view other_reserved_words =
    "if else for while do switch case default break continue return goto sizeof typedef template "
    "kernel defined this nullptr public protected operator new delete asm and or not static_cast "
    "reinterpret_cast const_cast threadIdx blockIdx blockDim gridDim warpSize kernel_tuner "
    "grid_size_x grid_size_y grid_size_z";

/// The source's code, and what its directives say.
struct Text {
  Tokens code;
  Tokens conditions;
  /// Macros, and their parameters.
  Words defined;
  std::map<std::string, std::string> fallbacks;
};

void append(Tokens& tokens, std::string_view code) {
  std::ranges::move(signature::tokenize(code), std::back_inserter(tokens));
}

/// `absent` is the name that the line before tested with `#ifndef`.
void add_definition(std::string_view operand, std::string_view absent, Text& text) {
  const std::string name(leading_word(operand));
  std::string_view body = operand.substr(name.size());
  if (body.starts_with('(')) {
    const std::string_view parameters = body.substr(0, body.find(')'));
    text.defined.merge(words_in(parameters));
    body.remove_prefix(parameters.size());
  }
  if (const Tokens value = signature::tokenize(body); name == absent && value.size() == 1) {
    text.fallbacks[name] = value.front().text;
  } else {
    text.defined.insert(name);
  }
  append(text.code, "; " + std::string(body) + " ;");
}

Text text_of(std::string_view source) {
  Text text;
  std::string absent;
  for (const SourceLine& line : split_lines(source)) {
    if (line.directive.empty()) {
      append(text.code, line.code);
    } else if (line.directive == "define") {
      add_definition(line.operand, absent, text);
    } else if (is_one_of(line.directive, "if elif")) {
      append(text.conditions, line.operand + " ;");
    } else if (line.directive == "pragma" && leading_word(line.operand) == "unroll") {
      append(text.code, "; " + line.operand.substr(leading_word(line.operand).size()) + " ;");
    }
    if (!line.code.empty()) {
      absent = line.directive == "ifndef" ? line.operand : "";
    }
  }
  return text;
}

/// Tells declarations from uses by the neighbours of each name.
class UsageReader {
 public:
  UsageReader(std::string_view source, Language language)
      : m_text(text_of(source)), m_language(language), m_declared(m_text.defined) {}

  Usage read() && {
    find_types();
    find_declarations();
    bool is_local = false;
    for (std::ptrdiff_t i = 0; i < std::ssize(m_text.code); ++i) {
      is_local =
          is_one_of(at(i), "local __local __shared__") || (is_local && !is_one_of(at(i), "; ) ="));
      read_use(i, is_local);
      read_launch(i);
    }
    read_conditions();
    return std::move(m_usage);
  }

 private:
  [[nodiscard]] std::string_view at(std::ptrdiff_t i) const {
    return i < 0 || i >= std::ssize(m_text.code) ? std::string_view(";")
                                                 : m_text.code[static_cast<std::size_t>(i)].text;
  }

  /// A name that is the programmer's to choose.
  [[nodiscard]] bool is_own(std::string_view word) const {
    return is_identifier(word) && !is_type_of_language(word) && !word.starts_with("__") &&
           !is_one_of(word, qualifier_words) && !is_one_of(word, type_introducers) &&
           !is_one_of(word, other_reserved_words);
  }

  [[nodiscard]] bool is_type_of_language(std::string_view word) const {
    return signature::is_built_in_type(word, m_language) || word.ends_with("_t") ||
           is_one_of(word, "auto dim3");
  }

  /// The position before `i` and any qualifiers and asterisks.
  [[nodiscard]] std::ptrdiff_t before_qualifiers(std::ptrdiff_t i) const {
    do {
      --i;
    } while (is_one_of(at(i), "* &") || is_one_of(at(i), qualifier_words));
    return i;
  }

  void find_types() {
    for (std::ptrdiff_t i = 0; i < std::ssize(m_text.code); ++i) {
      const bool is_qualified = is_one_of(at(i - 1), qualifier_words) ||
                                is_one_of(at(i - 1), "__global __local __constant");
      const bool begins_parameter =
          is_one_of(at(i - 1), "( ,") && at(i + 1) == "*" && at(i + 2).starts_with("__restrict");
      if (is_own(at(i)) && (is_own(at(i + 1)) || is_one_of(at(i - 1), type_introducers) ||
                            (is_qualified && at(i + 1) == "*") || begins_parameter)) {
        m_types.emplace(at(i));
      }
    }
  }

  void find_declarations() {
    // For each open bracket, whether a list of declarations is under way in it.
    std::vector<bool> is_listing = {false};
    for (std::ptrdiff_t i = 0; i < std::ssize(m_text.code); ++i) {
      if (is_one_of(at(i), "( [ {")) {
        is_listing.push_back(at(i - 1) == "enum" || at(i - 2) == "enum");
      } else if (is_one_of(at(i), ") ] }") && is_listing.size() > 1) {
        is_listing.pop_back();
      } else if (at(i) == ";") {
        is_listing.back() = false;
      } else if (is_own(at(i)) && is_declaration(i, is_listing.back())) {
        m_declared.emplace(at(i));
        is_listing.back() = is_listing.back() || is_typed(i);
      }
    }
  }

  [[nodiscard]] bool is_typed(std::ptrdiff_t i) const {
    const std::string_view before = at(before_qualifiers(i));
    return is_type_of_language(before) || m_types.contains(before);
  }

  [[nodiscard]] bool is_declaration(std::ptrdiff_t i, bool is_listing) const {
    const std::string_view before = at(before_qualifiers(i));
    const bool is_listed =
        is_listing && is_one_of(before, ", {") && is_one_of(at(i + 1), ", ; = [ }");
    // As in `FOR_EACH(i, n)`, where the macro declares it.
    const bool is_index = is_one_of(at(i), "i j k x y z");
    const bool is_attribute = at(i - 3) == "__attribute__";
    // Nothing that a builder defines is assigned to, indexed or called, or has members.
    return is_listed || is_index || is_attribute || is_typed(i) ||
           is_one_of(at(i - 1), type_introducers) || at(i - 1) == "goto" ||
           (at(i - 1) == "}" && at(i + 1) == ";") || is_one_of(at(i + 1), "= [ ( . ::");
  }

  OpenMacro* open_macro(std::string_view name) {
    if (!is_own(name) || m_declared.contains(name) || signature::may_be_predefined(name) ||
        name.starts_with("memory_") || name.starts_with("cuda")) {
      return nullptr;
    }
    std::vector<OpenMacro>& macros = m_usage.macros;
    if (const auto known = std::ranges::find(macros, name, &OpenMacro::name);
        known != macros.end()) {
      return &*known;
    }
    OpenMacro& macro = macros.emplace_back(
        OpenMacro{.name = std::string(name), .is_type = m_types.contains(name)});
    if (const auto fallback = m_text.fallbacks.find(macro.name);
        fallback != m_text.fallbacks.end()) {
      macro.fallback = fallback->second;
    }
    return &macro;
  }

  void read_use(std::ptrdiff_t i, bool is_in_local_array) {
    if (at(i - 1) == "*" || at(i + 1) == "*") {
      m_usage.factors.emplace(at(i));
    }
    const bool is_member = is_one_of(at(i - 1), ". ::") || (at(i - 2) == "-" && at(i - 1) == ">");
    const bool is_template = at(i + 1) == "<" && at(i + 3) == ">";
    if (OpenMacro* macro = is_member || is_template ? nullptr : open_macro(at(i))) {
      macro->is_only_tested = false;
      macro->sizes_local_array |= is_in_local_array && at(i - 1) == "[";
    }
  }

  void read_launch(std::ptrdiff_t i) {
    const bool is_call = is_one_of(at(i), "get_global_id get_local_id get_group_id");
    if (is_call || is_one_of(at(i), "threadIdx blockIdx")) {
      const std::size_t axis = std::string_view(is_call ? "012" : "xyz").find(at(i + 2));
      m_usage.dimensions = std::max(m_usage.dimensions, axis < 3 ? axis + 1 : 1);
    } else if (at(i) == "reqd_work_group_size" && at(i + 3) == "," && at(i + 5) == "," &&
               at(i + 7) == ")") {
      m_usage.required_group = {std::string(at(i + 2)), std::string(at(i + 4)),
                                std::string(at(i + 6))};
    }
    m_usage.has_dynamic_shared_memory |= at(i) == "extern" && at(i + 1) == "__shared__";
  }

  /// A name that is only asked whether it is defined would be switched on by any value.
  void read_conditions() {
    const Tokens& tokens = m_text.conditions;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i] == "defined") {
        i += tokens[i + 1] == "(" ? 2U : 1U;
      } else {
        open_macro(tokens[i].text);
      }
    }
  }

  Text m_text;
  Language m_language;
  Words m_declared;
  Words m_types;
  Usage m_usage;
};

}  // namespace

Usage usage_of(std::string_view source, Language language) {
  return UsageReader(source, language).read();
}

}  // namespace portune::t1::starter
