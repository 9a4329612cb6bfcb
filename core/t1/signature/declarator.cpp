#include "core/t1/signature/declarator.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/support/text.hpp"
#include "core/t1/source_text.hpp"

namespace portune::t1::signature {
namespace {

constexpr std::string_view basic_words =
    "void bool char short int long float double signed unsigned";
constexpr std::string_view idle_qualifiers =
    "volatile register restrict __restrict __restrict__ __grid_constant__ __private";
constexpr std::string_view image_qualifiers =
    "read_only write_only read_write __read_only __write_only __read_write";
constexpr std::string_view handle_types =
    "sampler_t image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t";

/// The names that take a width, and after them those that do not.
struct NumberNames {
  ElementType type;
  std::string_view with_width;
  std::string_view alone;
};

constexpr std::array<NumberNames, 11> number_names{{
    {ElementType::int8, "char", "int8_t"},
    {ElementType::uint8, "uchar", "uint8_t bool"},
    {ElementType::int16, "short", "int16_t"},
    {ElementType::uint16, "ushort", "uint16_t"},
    {ElementType::int32, "int", "int32_t"},
    {ElementType::uint32, "uint", "uint32_t"},
    {ElementType::int64, "long longlong", "int64_t"},
    {ElementType::uint64, "ulong ulonglong", "uint64_t"},
    {ElementType::float16, "half __half", ""},
    {ElementType::float32, "float", ""},
    {ElementType::float64, "double", ""},
}};

std::optional<Numbers> numbers_named(std::string_view name, Language language) {
  // In OpenCL its width depends on the device.
  if (name == "size_t" && language == Language::cuda) {
    return Numbers{ElementType::uint64};
  }
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const std::string_view width = name.substr(stem.size());
  const bool is_width =
      width.empty() || is_one_of(width, language == Language::cuda ? "1 2 3 4" : "2 3 4 8 16");
  for (const auto& [type, with_width, alone] : number_names) {
    if (is_one_of(name, alone) || (is_width && is_one_of(stem, with_width))) {
      return Numbers{type, parse_number<std::size_t>(width).value_or(1)};
    }
  }
  return std::nullopt;
}

/// From words such as `unsigned long int`.
std::optional<Numbers> numbers_spelt(const std::vector<std::string>& words, Language language) {
  const auto count = [&](std::string_view word) { return std::ranges::count(words, word); };
  // `long double`, and OpenCL's `long long`, are wider than any Type.
  if (count("long") + count("double") > 1 &&
      (language == Language::opencl || count("double") > 0)) {
    return std::nullopt;
  }
  const auto telling = std::ranges::find_if(
      words, [](const std::string& word) { return !is_one_of(word, "signed unsigned int"); });
  return numbers_named(
      (count("unsigned") > 0 ? "u" : "") + (telling == words.end() ? "int" : *telling), language);
}

AddressSpace address_space_of(std::string_view word, Language language) {
  word.remove_prefix(word.starts_with("__") ? 2 : 0);
  if (language != Language::opencl || !is_one_of(word, "global constant local")) {
    return AddressSpace::unstated;
  }
  return word == "global"  ? AddressSpace::global
         : word == "local" ? AddressSpace::local
                           : AddressSpace::constant;
}

/// Takes the tokens in turn, and throws Unreadable at any that has no place.
class DeclaratorReader {
 public:
  DeclaratorReader(TokenSpan tokens, Language language, const TypeNames& names)
      : m_rest(tokens), m_language(language), m_names(names) {}

  Declarator read() {
    while (!m_rest.empty() && !comes("=")) {
      if (comes("*") && m_name.empty()) {
        take();
        ++m_indirections;
      } else if (comes("[")) {
        skip_brackets();
        ++m_indirections;
      } else {
        read_word(take());
      }
    }
    return {.type = type(), .name = m_name};
  }

 private:
  [[nodiscard]] bool comes(std::string_view text) const {
    return !m_rest.empty() && m_rest.front() == text;
  }

  std::string take() {
    if (m_rest.empty()) {
      throw Unreadable();
    }
    return std::exchange(m_rest, m_rest.subspan(1)).front().text;
  }

  void skip_brackets() { m_rest = m_rest.subspan(closing_bracket(m_rest) + 1); }

  void read_word(const std::string& word) {
    if (!is_identifier(word) || !m_name.empty()) {
      throw Unreadable();
    }
    if (read_qualifier(word)) {
      return;
    }
    if (!m_named && m_indirections == 0 && is_one_of(word, basic_words)) {
      m_basic.push_back(word);
    } else if (!m_named && m_basic.empty()) {
      m_named = is_one_of(word, "struct class union enum") ? read_tagged() : read_type_name(word);
    } else {
      m_name = word;
    }
  }

  bool read_qualifier(const std::string& word) {
    const AddressSpace space = address_space_of(word, m_language);
    // After an asterisk they are of the pointer itself.
    if (m_indirections == 0) {
      m_is_const |= word == "const";
      m_space = std::max(m_space, space);
    }
    return space != AddressSpace::unstated || word == "const" || word == "typename" ||
           is_one_of(word, idle_qualifiers) ||
           (m_language == Language::opencl && is_one_of(word, image_qualifiers));
  }

  KernelType read_tagged() {
    if (!comes("{")) {
      take();
    }
    if (comes("{")) {
      skip_brackets();
    }
    return {.is_pointer = false};
  }

  KernelType read_type_name(std::string name) {
    if (name == "std" && comes("::")) {
      take();
      name = take();
    }
    if (comes("<") || comes("::")) {
      skip_qualified_name();
      return {};
    }
    if (const auto found = m_names.find(name); found != m_names.end()) {
      return found->second;
    }
    if (m_language == Language::opencl && is_one_of(name, handle_types)) {
      return {.is_handle = true};
    }
    const std::optional<Numbers> numbers = numbers_named(name, m_language);
    return numbers ? KernelType{.is_pointer = false, .numbers = numbers} : KernelType{};
  }

  void skip_qualified_name() {
    while (comes("<") || comes("::")) {
      if (comes("<")) {
        skip_brackets();
      } else {
        take();
        take();
      }
    }
  }

  [[nodiscard]] KernelType type() const {
    if (!m_named && m_basic.empty()) {
      throw Unreadable();
    }
    KernelType type = m_named ? *m_named : KernelType{false, numbers_spelt(m_basic, m_language)};
    if (m_indirections + (type.is_pointer == true ? 1 : 0) > 1) {
      return {.is_pointer = true};
    }
    if (type.is_pointer != true) {
      type.is_const |= m_is_const;
      type.space = std::max(type.space, m_space);
    }
    if (m_indirections > 0) {
      type.is_pointer = true;
    }
    return type;
  }

  TokenSpan m_rest;
  Language m_language;
  const TypeNames& m_names;
  /// The type is either named, or spelt in basic words.
  std::optional<KernelType> m_named;
  std::vector<std::string> m_basic;
  AddressSpace m_space = AddressSpace::unstated;
  bool m_is_const = false;
  int m_indirections = 0;
  std::string m_name;
};

}  // namespace

bool is_built_in_type(std::string_view word, Language language) {
  return is_one_of(word, basic_words) || numbers_named(word, language).has_value();
}

Declarator read_declarator(TokenSpan tokens, Language language, const TypeNames& names) {
  try {
    Declarator declarator = DeclaratorReader(tokens, language, names).read();
    declarator.spelling = spelling_of(tokens);
    return declarator;
  } catch (const Unreadable&) {
    return {.spelling = spelling_of(tokens)};
  }
}

}  // namespace portune::t1::signature
