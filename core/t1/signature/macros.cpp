#include "core/t1/signature/macros.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/support/text.hpp"
#include "core/t1/source_text.hpp"

namespace portune::t1::signature {
namespace {

constexpr std::size_t most_replaced_tokens = 100'000;
constexpr int most_nested_macros = 100;

constexpr std::string_view predefined_prefixes =
    "cl_ cles_ CL_ CLK_ OPENCL_ POCL_ LLVM_ CLANG_ NV_ CU_ CUDA_ CUDACC CUDART CUB_ FP_ FLT_ DBL_ "
    "HALF_ M_ HUGE_VAL";
constexpr std::string_view predefined_suffixes = "_MAX _MIN _VERSION";
constexpr std::string_view predefined_names = "NULL NAN INFINITY MAXFLOAT CHAR_BIT true false";
constexpr std::string_view guard_suffixes = "_H _HPP _CL _CLH _CU _CUH _INCLUDED";

constexpr std::string_view opencl_macros = "__OPENCL_VERSION__ __OPENCL_C_VERSION__";
constexpr std::string_view cuda_macros = "__CUDACC__ __CUDACC_RTC__ __CUDA_ARCH__";
constexpr std::string_view hip_macros = "__HIP__ __HIPCC__";

Macro unknown_macro(std::string_view name) {
  return {.body = {Token{.text = std::string(name), .is_certain = false, .may_expand = false}}};
}

void read_macro_parameters(TokenSpan list, Macro& macro) {
  std::vector<std::string>& names = macro.parameters.emplace();
  for (const TokenSpan parameter : split_at_commas(list)) {
    if (parameter.empty()) {
      throw Unreadable();
    }
    macro.is_variadic = parameter.back() == "...";
    names.push_back(parameter.front() == "..." ? "__VA_ARGS__" : parameter.front().text);
  }
}

/// Joins the last token of `left` to the first of `right`. An empty argument is an empty token.
void paste(Tokens& left, TokenSpan right) {
  // GNU's `, ## __VA_ARGS__` drops the comma if nothing follows.
  if (left.back() == "," && !right.front().text.empty()) {
    left.push_back(right.front());
  } else {
    left.back() = {left.back() == "," ? "" : left.back().text + right.front().text,
                   left.back().is_certain && right.front().is_certain};
  }
  left.insert(left.end(), right.begin() + 1, right.end());
}

}  // namespace

bool may_be_predefined(std::string_view name) {
  const std::size_t start = name.find_first_not_of('_');
  if (start == std::string_view::npos) {
    return true;
  }
  const std::string_view bare = name.substr(start, name.find_last_not_of('_') + 1 - start);
  const auto begins = [&](std::string_view prefix) { return bare.starts_with(prefix); };
  const auto ends = [&](std::string_view suffix) { return bare.ends_with(suffix); };
  return is_one_of(name, predefined_names) ||
         std::ranges::any_of(split(predefined_prefixes, ' '), begins) ||
         std::ranges::any_of(split(predefined_suffixes, ' '), ends) ||
         (start > 0 && std::ranges::none_of(split(guard_suffixes, ' '), ends));
}

Macros::Macros(Language language) {
  const auto know = [this](std::string_view names, bool is_defined) {
    for (const std::string_view name : split(names, ' ')) {
      m_entries[std::string(name)] = {is_defined, unknown_macro(name)};
    }
  };
  know(opencl_macros, language == Language::opencl);
  know(cuda_macros, language == Language::cuda);
  know(hip_macros, false);
  if (language == Language::cuda) {
    know("__cplusplus", true);
  }
}

void Macros::define(std::string_view operand) {
  const std::string_view name = leading_word(operand);
  const std::string_view rest = operand.substr(name.size());
  Macro macro{.body = tokenize(rest)};
  if (rest.starts_with('(')) {
    const auto end = static_cast<std::ptrdiff_t>(closing_bracket(macro.body));
    read_macro_parameters({macro.body.begin() + 1, macro.body.begin() + end}, macro);
    macro.body.erase(macro.body.begin(), macro.body.begin() + end + 1);
  }
  m_entries[std::string(name)] = {true, std::move(macro)};
}

void Macros::undefine(std::string_view name) { m_entries[std::string(name)] = {false, {}}; }

void Macros::doubt(std::string_view name) {
  m_entries[std::string(name)] = {std::nullopt, unknown_macro(name)};
}

Truth Macros::is_defined(std::string_view name) const {
  if (const auto found = m_entries.find(name); found != m_entries.end()) {
    return found->second.is_defined;
  }
  return may_be_predefined(name) ? std::nullopt : Truth(false);
}

const Macro* Macros::find(std::string_view name) const {
  const auto found = m_entries.find(name);
  return found != m_entries.end() && found->second.is_defined != false ? &found->second.macro
                                                                       : nullptr;
}

Expansion::Expansion(const Macros& macros, TokenSpan tokens)
    : m_macros(macros), m_pending(tokens.rbegin(), tokens.rend()) {}

std::optional<Token> Expansion::next_unexpanded() {
  while (!m_under_way.empty() && m_under_way.back().floor >= m_pending.size()) {
    m_under_way.pop_back();
  }
  if (m_pending.empty()) {
    return std::nullopt;
  }
  Token token = std::move(m_pending.back());
  m_pending.pop_back();
  token.may_expand &= std::ranges::count(m_under_way, token.text, &Replacement::macro) == 0;
  return token;
}

std::optional<Token> Expansion::next() {
  while (std::optional<Token> token = next_unexpanded()) {
    const Macro* macro = token->may_expand ? m_macros.find(token->text) : nullptr;
    if (macro == nullptr || (macro->parameters && (m_pending.empty() || m_pending.back() != "("))) {
      return token;
    }
    Tokens replacement = substitute(*macro, take_arguments(*macro));
    m_under_way.push_back({token->text, m_pending.size()});
    for (; !replacement.empty(); replacement.pop_back()) {
      m_pending.push_back(std::move(replacement.back()));
      m_pending.back().is_certain &= token->is_certain;
    }
  }
  return std::nullopt;
}

Tokens Expansion::rest() {
  Tokens tokens;
  while (std::optional<Token> token = next()) {
    tokens.push_back(*std::move(token));
  }
  return tokens;
}

std::vector<Tokens> Expansion::take_arguments(const Macro& macro) {
  if (!macro.parameters) {
    return {};
  }
  const std::size_t count = macro.parameters->size();
  std::vector<Tokens> arguments(1);
  std::ignore = next_unexpanded();
  int depth = 1;
  while (std::optional<Token> token = next_unexpanded()) {
    depth += static_cast<int>(*token == "(") - static_cast<int>(*token == ")");
    if (depth == 0) {
      arguments.resize(count);
      return arguments;
    }
    if (depth > 1 || *token != "," || (macro.is_variadic && arguments.size() == count)) {
      arguments.back().push_back(*std::move(token));
    } else if (token->is_certain) {
      arguments.emplace_back();
    } else {
      break;
    }
  }
  throw Unreadable();
}

Tokens Expansion::substitute(const Macro& macro, const std::vector<Tokens>& arguments) {
  const auto argument_for = [&](const Token& token) -> const Tokens* {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (token == macro.parameters.value()[i]) {
        return &arguments[i];
      }
    }
    return nullptr;
  };
  const Tokens& body = macro.body;
  Tokens result;
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (body[i] == "##") {
      continue;
    }
    const bool is_pasted = !result.empty() && body[i - 1] == "##";
    const bool stays_raw = is_pasted || (i + 1 < body.size() && body[i + 1] == "##");
    const Tokens* argument = argument_for(body[i]);
    Tokens piece = argument == nullptr ? Tokens{body[i]}
                   : stays_raw         ? *argument
                                       : expanded(*argument);
    piece.resize(std::max<std::size_t>(piece.size(), 1));
    spend(piece.size() + piece.front().text.size());
    if (is_pasted) {
      paste(result, piece);
    } else if (argument != nullptr && i > 0 && body[i - 1] == "#") {
      // No signature depends on what a string says.
      result.back().text = "\"\"";
    } else {
      result.insert(result.end(), piece.begin(), piece.end());
    }
  }
  if (std::ranges::count(body, "__VA_OPT__", &Token::text) > 0) {
    return unknown_macro("__VA_OPT__").body;
  }
  std::erase(result, "");
  return result;
}

Tokens Expansion::expanded(TokenSpan argument) {
  Expansion inner(m_macros, argument);
  inner.m_depth = m_depth + 1;
  inner.m_spent = m_spent;
  inner.spend(argument.size());
  Tokens tokens = inner.rest();
  m_spent = inner.m_spent;
  return tokens;
}

void Expansion::spend(std::size_t tokens) {
  m_spent += tokens;
  if (m_spent > most_replaced_tokens || m_depth > most_nested_macros ||
      m_under_way.size() > most_nested_macros) {
    throw Unreadable();
  }
}

}  // namespace portune::t1::signature
