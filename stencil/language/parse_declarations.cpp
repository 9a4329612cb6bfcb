#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "stencil/language/grammar.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil::syntax {
namespace {

/// Not keywords, so that a file may define them again, or use them for variables.
const std::map<std::string, Type>& predefined_types() {
  using enum ElementType;
  static const std::map<std::string, Type> types = [] {
    std::map<std::string, Type> all{{"bool", {Type::Base::boolean, uint8}},
                                    {"_Bool", {Type::Base::boolean, uint8}},
                                    {"Pixel", {Type::Base::pixel, float32}}};
    for (const auto& [name, element] :
         std::initializer_list<std::pair<const char*, ElementType>>{{"uchar", uint8},
                                                                    {"ushort", uint16},
                                                                    {"uint", uint32},
                                                                    {"ulong", uint64},
                                                                    {"size_t", uint64},
                                                                    {"ptrdiff_t", int64},
                                                                    {"int8_t", int8},
                                                                    {"uint8_t", uint8},
                                                                    {"int16_t", int16},
                                                                    {"uint16_t", uint16},
                                                                    {"int32_t", int32},
                                                                    {"uint32_t", uint32},
                                                                    {"int64_t", int64},
                                                                    {"uint64_t", uint64}}) {
      all[name].element = element;
    }
    for (const char* name : {"Image", "Image2D", "Image3D"}) {
      all[name] = {.base = Type::Base::pixel, .element = float32, .image = true};
    }
    return all;
  }();
  return types;
}

bool is_type_keyword(const Token& token) {
  static const std::set<std::string_view> words{"void", "char",  "short",  "int",    "long",
                                                "auto", "float", "double", "signed", "unsigned"};
  return words.contains(token.text);
}

/// The type that keywords name, which are sorted and joined by spaces.
std::optional<Type> type_of_keywords(const std::string& words) {
  using enum ElementType;
  static const std::map<std::string_view, ElementType> elements{
      {"char", int8},           {"short", int16},   {"int short", int16}, {"", int32},
      {"int", int32},           {"long", int64},    {"int long", int64},  {"long long", int64},
      {"int long long", int64}, {"float", float32}, {"double", float64},  {"double long", float64}};
  if (words == "void" || words == "auto") {
    return Type{.base = words == "void" ? Type::Base::nothing : Type::Base::deduced};
  }
  const auto found = elements.find(words);
  return found == elements.end() ? std::nullopt : std::optional(Type{.element = found->second});
}

std::string unknown_type_cause(const std::string& name) {
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (stem == "half") {
    return "stencils have no 'half': use float";
  }
  std::vector<std::string> known{"char", "short", "int", "long", "float", "double", "void"};
  for (const auto& entry : predefined_types()) {
    known.push_back(entry.first);
  }
  if (std::ranges::count(known, stem) != 0) {
    return fmt::format(
        "stencils have no vector types such as '{}': write the code for one pixel, "
        "with an image for each channel",
        name);
  }
  return fmt::format("unknown type '{}'{}", name, suggestion(name, known));
}

}  // namespace

const Type* Parser::named_type(const std::string& name) const {
  const auto innermost = std::find_if(m_scopes.rbegin(), m_scopes.rend(),
                                      [&](const auto& scope) { return scope.contains(name); });
  if (innermost != m_scopes.rend()) {
    const std::optional<Type>& type = innermost->at(name);
    return type ? &*type : nullptr;
  }
  for (const auto* types : {m_known_types, &predefined_types()}) {
    if (types != nullptr && types->contains(name)) {
      return &types->at(name);
    }
  }
  return nullptr;
}

bool Parser::is_qualifier(std::size_t ahead) const {
  static const std::set<std::string_view> always{
      "const",        "constexpr",       "static",       "typedef",    "extern",
      "inline",       "register",        "volatile",     "restrict",   "__restrict",
      "__restrict__", "__inline",        "__inline__",   "__constant", "__global",
      "__private",    "__kernel",        "__read_only",  "__device__", "__write_only",
      "__constant__", "__forceinline__", "__attribute__"};
  // OpenCL's words are also likely names: `float kernel[3][3]`.
  static const std::set<std::string_view> before_types{"constant", "global",    "private",
                                                       "kernel",   "read_only", "write_only"};
  return always.contains(peek(ahead).text) ||
         (before_types.contains(peek(ahead).text) && peek(ahead + 1).kind == Token::Kind::name);
}

bool Parser::starts_type(std::size_t ahead) const {
  const Token& token = peek(ahead);
  return token.kind == Token::Kind::name && (is_type_keyword(token) || is_qualifier(ahead) ||
                                             token.is("enum") || named_type(token.text) != nullptr);
}

void Parser::qualifiers(Specifiers& specifiers) {
  while (is_qualifier(0)) {
    const Token& word = take();
    specifiers.type.is_const |= word.text.find("const") != std::string::npos;
    specifiers.is_static |= word.is("static");
    specifiers.is_typedef |= word.is("typedef");
    if (word.is("__attribute__")) {
      expect("(");
      for (int open = 1; open > 0; take()) {
        if (peek().kind == Token::Kind::end) {
          refuse_next("')'");
        }
        open += static_cast<int>(peek().is("(")) - static_cast<int>(peek().is(")"));
      }
    }
  }
}

Parser::Specifiers Parser::specifiers() {
  const Deeper deeper = nest();
  Specifiers result;
  qualifiers(result);
  const bool is_const = result.type.is_const;
  base_type(result);
  result.type.is_const |= is_const;
  qualifiers(result);
  return result;
}

void Parser::base_type(Specifiers& specifiers) {
  if (is_type_keyword(peek())) {
    keyword_type(specifiers);
  } else if (accept("enum")) {
    enumeration(specifiers);
  } else if (peek().is("__local") || peek().is("local") || peek().is("__shared__")) {
    m_source.refuse(peek().place, "pixels share no memory: the tuner stages images by itself");
  } else if (!at_name() || peek().is("template") || peek().is("class")) {
    refuse_next("a type");
  } else if (const Type* type = named_type(peek().text)) {
    take();
    specifiers.type = *type;
    if (type->image && accept("<")) {
      image_type(specifiers.type);
    }
  } else {
    m_source.refuse(peek().place, unknown_type_cause(peek().text));
  }
}

void Parser::keyword_type(Specifiers& specifiers) {
  const Place place = peek().place;
  std::multiset<std::string> words;
  while (is_type_keyword(peek())) {
    words.insert(take().text);
    qualifiers(specifiers);
  }
  const std::size_t unsigned_words = words.erase("unsigned");
  const std::size_t signs = unsigned_words + words.erase("signed");
  std::string joined;
  for (const std::string& word : words) {
    joined += (joined.empty() ? "" : " ") + word;
  }
  const std::optional<Type> type = type_of_keywords(joined);
  if (!type || signs > (type->base == Type::Base::number && is_integer(type->element) ? 1 : 0)) {
    m_source.refuse(place, "these words form no type");
  }
  specifiers.type.base = type->base;
  specifiers.type.element = unsigned_words > 0 ? unsigned_type(type->element) : type->element;
}

void Parser::image_type(Type& type) {
  const Place place = peek().place;
  type = type_name();
  if (!type.is_scalar() || type.reference || !type.has_element()) {
    m_source.refuse(place, "the pixels of an image must be numbers");
  }
  type.image = true;
  expect(">");
}

void Parser::enumeration(Specifiers& specifiers) {
  if (at_name()) {
    m_scopes.back().try_emplace(take().text, Type());
  }
  if (!accept("{")) {
    return;
  }
  Expression next{.place = peek().place};
  do {
    const Token& name = expect_name("a name");
    specifiers.enumerators.push_back({.name = name.text,
                                      .place = name.place,
                                      .type = {.is_const = true},
                                      .is_static = true,
                                      .initialiser = accept("=") ? conditional() : next});
    next = {.kind = Expression::Kind::binary, .place = name.place, .op = Operator::add};
    next.operands = {{.kind = Expression::Kind::name, .place = name.place, .name = name.text},
                     {.place = name.place, .literal = {std::int64_t{1}}}};
  } while (accept(",") && !peek().is("}"));
  expect("}");
}

Type Parser::type_name() { return declarator(specifiers(), false).type; }

Declarator Parser::declarator(const Specifiers& specifiers, bool named) {
  Declarator result{
      .place = peek().place, .type = specifiers.type, .is_static = specifiers.is_static};
  Type& type = result.type;
  // `float (*rows)[3]` is the one use of brackets here.
  const bool bracketed = peek().is("(") && peek(1).is("*");
  m_next += bracketed ? 1 : 0;
  int stars = 0;
  for (Specifiers ignored; accept("*"); ++stars) {
    qualifiers(ignored);
  }
  type.reference |= accept("&");
  if (named || at_name()) {
    const Token& name = expect_name("a name");
    result.name = name.text;
    result.place = name.place;
  }
  if (bracketed) {
    expect(")");
  }
  const bool was_scalar = type.is_scalar();
  const bool has_extents = peek().is("[");
  if (stars == 2 && was_scalar && !has_extents) {
    // ImageCL defines Image<T> as T**.
    type.image = true;
    return result;
  }
  if (((type.image || type.pointer) && (stars > 0 || has_extents)) || stars > 1 ||
      (stars > 0 && has_extents && !bracketed)) {
    m_source.refuse(result.place, "stencils have no pointers to, or arrays of, images or pointers");
  }
  array_extents(type);
  if (stars > 0) {
    type.pointer = true;
    type.extents.insert(type.extents.begin(), nullptr);
  }
  return result;
}

void Parser::array_extents(Type& type) {
  for (std::ptrdiff_t position = 0; accept("["); ++position) {
    if (type.extents.size() >= limits::array_dimensions) {
      m_source.refuse(peek().place,
                      fmt::format("an array has at most {} dimensions", limits::array_dimensions));
    }
    Specifiers ignored;
    qualifiers(ignored);
    type.extents.insert(type.extents.begin() + position,
                        peek().is("]") ? nullptr : std::make_shared<Expression>(assignment()));
    expect("]");
  }
}

Expression Parser::initialiser() {
  if (!peek().is("{")) {
    return assignment();
  }
  const Deeper deeper = nest();
  Expression list{.kind = Expression::Kind::list, .place = take().place};
  while (!peek().is("}")) {
    list.operands.push_back(initialiser());
    if (!accept(",")) {
      break;
    }
  }
  expect("}");
  return finished(std::move(list));
}

std::vector<Declarator> Parser::declaration(std::vector<Function>* functions) {
  Specifiers common = specifiers();
  std::vector<Declarator> declared = std::move(common.enumerators);
  if (accept(";")) {
    return declared;
  }
  do {
    Declarator one = declarator(common, true);
    m_scopes.back()[one.name] = common.is_typedef ? std::optional(one.type) : std::nullopt;
    if (peek().is("(")) {
      m_scopes.emplace_back();
      Function function{.head = std::move(one), .parameters = parameters()};
      const bool defined = functions != nullptr && peek().is("{");
      if (defined) {
        function.body = block();
        functions->push_back(std::move(function));
      }
      m_scopes.pop_back();
      if (defined) {
        return declared;
      }
    } else if (!common.is_typedef) {
      if (accept("=") || peek().is("{")) {
        one.initialiser = initialiser();
      }
      declared.push_back(std::move(one));
    }
  } while (accept(","));
  expect(";");
  return declared;
}

std::vector<Declarator> Parser::parameters() {
  std::vector<Declarator> list;
  expect("(");
  m_next += peek().is("void") && peek(1).is(")") ? 1U : 0U;
  if (accept(")")) {
    return list;
  }
  do {
    if (list.size() == limits::arguments) {
      m_source.refuse(peek().place,
                      fmt::format("a function takes at most {} arguments", limits::arguments));
    }
    list.push_back(declarator(specifiers(), false));
    m_scopes.back()[list.back().name] = std::nullopt;
  } while (accept(","));
  if (!accept(")")) {
    refuse_next("',' or ')'");
  }
  return list;
}

}  // namespace portune::stencil::syntax
