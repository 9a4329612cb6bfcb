#include "core/t1/starter/usage.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "core/t1/signature/declarator.hpp"
#include "core/t1/signature/macros.hpp"

namespace portune::t1::starter {
namespace {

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

/// Tells declarations from uses by the neighbours of each name.
class UsageReader {
 public:
  UsageReader(const KernelText& text, Language language)
      : m_text(text), m_language(language), m_declared(m_text.defined) {}

  std::vector<UsedMacro> read() && {
    find_types();
    find_declarations();
    bool is_local = false;
    for (std::ptrdiff_t i = 0; i < std::ssize(m_text.code); ++i) {
      is_local =
          is_one_of(at(i), "local __local __shared__") || (is_local && !is_one_of(at(i), "; ) ="));
      read_use(i, is_local);
    }
    read_conditions();
    return std::move(m_macros);
  }

 private:
  [[nodiscard]] std::string_view at(std::ptrdiff_t i) const { return token_at(m_text.code, i); }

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
      if (is_own(at(i)) &&
          (is_own(at(i + 1)) || at(i + 1) == "{" || is_one_of(at(i - 1), type_introducers) ||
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
    // Nothing that a builder defines is assigned to, indexed or called, or has members or a body.
    return is_listed || is_index || is_attribute || is_typed(i) ||
           is_one_of(at(i - 1), type_introducers) || at(i - 1) == "goto" ||
           (at(i - 1) == "}" && at(i + 1) == ";") || is_one_of(at(i + 1), "= [ ( { . ::");
  }

  UsedMacro* macro_named(std::string_view name) {
    if (!is_own(name) || m_declared.contains(name) || signature::may_be_predefined(name) ||
        name.starts_with("memory_") || name.starts_with("cuda")) {
      return nullptr;
    }
    if (const auto known = std::ranges::find(m_macros, name, &UsedMacro::name);
        known != m_macros.end()) {
      return &*known;
    }
    UsedMacro& macro = m_macros.emplace_back(UsedMacro{
        .name = std::string(name),
        .is_type = m_types.contains(name),
        .is_relevant = std::ranges::count(m_text.own, name, &signature::Token::text) > 0});
    if (const auto constant = m_text.constants.find(name); constant != m_text.constants.end()) {
      macro.fixed = constant->second;
    }
    if (const auto fallback = m_text.fallbacks.find(name); fallback != m_text.fallbacks.end()) {
      macro.fallback = fallback->second;
    }
    return &macro;
  }

  void read_use(std::ptrdiff_t i, bool is_in_local_array) {
    const bool is_member = is_one_of(at(i - 1), ". ::") || (at(i - 2) == "-" && at(i - 1) == ">");
    const bool is_template = at(i + 1) == "<" && at(i + 3) == ">";
    if (UsedMacro* macro = is_member || is_template ? nullptr : macro_named(at(i))) {
      macro->is_only_tested = false;
      macro->sizes_local_array |= is_in_local_array && at(i - 1) == "[";
    }
  }

  /// A name that is only asked whether it is defined would be switched on by any value.
  void read_conditions() {
    const Tokens& tokens = m_text.conditions;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i] == "defined") {
        i += tokens[i + 1] == "(" ? 2U : 1U;
      } else {
        macro_named(tokens[i].text);
      }
    }
  }

  const KernelText& m_text;
  Language m_language;
  Words m_declared;
  Words m_types;
  std::vector<UsedMacro> m_macros;
};

}  // namespace

bool UsedMacro::is_problem_size() const {
  return !is_type && !sizes_local_array &&
         is_one_of(boost::to_lower_copy(name),
                   "n m k nx ny nz ni nj nk width height depth rows cols size len length count");
}

std::vector<UsedMacro> macros_of(const KernelText& text, Language language) {
  return UsageReader(text, language).read();
}

}  // namespace portune::t1::starter
