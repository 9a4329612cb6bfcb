#include "stencil/language/macros.hpp"

#include <fmt/core.h>

#include <utility>

#include "stencil/language/depth.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil {

void Macros::define(const Token& name, std::span<const Token> rest) {
  Macro macro;
  if (!rest.empty() && rest[0].is("(") && !rest[0].follows_space) {
    rest = read_parameters(macro, rest);
  }
  if (!rest.empty() && (rest.front().is("##") || rest.back().is("##"))) {
    m_source.refuse(name.place, "'##' cannot stand at either end of a macro");
  }
  macro.body.assign(rest.begin(), rest.end());
  m_macros[name.text] = std::move(macro);
}

std::span<const Token> Macros::read_parameters(Macro& macro, std::span<const Token> rest) const {
  macro.takes_arguments = true;
  if (rest.size() > 1 && rest[1].is(")")) {
    return rest.subspan(2);
  }
  for (std::size_t i = 1; i + 1 < rest.size(); i += 2) {
    macro.variadic = rest[i].is("...");
    const std::string name = macro.variadic ? "__VA_ARGS__" : rest[i].text;
    if ((rest[i].kind != Token::Kind::name && !macro.variadic) ||
        !macro.parameters.emplace(name, macro.parameters.size()).second) {
      m_source.refuse(rest[i].place, "expected a new name for a parameter of the macro");
    }
    if (rest[i + 1].is(")")) {
      return rest.subspan(i + 2);
    }
    if (macro.variadic || !rest[i + 1].is(",")) {
      break;
    }
  }
  m_source.refuse(rest[0].place, "expected the macro's parameters, as in (a, b)");
}

Tokens Macros::expand(std::span<const Token> tokens) {
  Tokens pending(tokens.rbegin(), tokens.rend());
  Tokens expanded;
  while (has_next(pending)) {
    Token token = take_next(pending);
    const auto found = token.frozen ? m_macros.end() : m_macros.find(token.text);
    if (found == m_macros.end() ||
        (found->second.takes_arguments && !(has_next(pending) && pending.back().is("(")))) {
      expanded.push_back(std::move(token));
      continue;
    }
    Macro& macro = found->second;
    const Tokens body = substitute(
        token, macro,
        macro.takes_arguments ? take_arguments(token, macro, pending) : std::vector<Tokens>());
    macro.expanding = true;
    pending.push_back({.kind = Token::Kind::end, .text = token.text});
    pending.insert(pending.end(), body.rbegin(), body.rend());
  }
  return expanded;
}

bool Macros::has_next(Tokens& pending) {
  for (; !pending.empty() && pending.back().kind == Token::Kind::end; pending.pop_back()) {
    m_macros.at(pending.back().text).expanding = false;
  }
  return !pending.empty();
}

Token Macros::take_next(Tokens& pending) {
  Token token = std::move(pending.back());
  pending.pop_back();
  if (const auto found = m_macros.find(token.text); found != m_macros.end()) {
    token.frozen = token.frozen || found->second.expanding;
  }
  return token;
}

std::vector<Tokens> Macros::take_arguments(const Token& name, const Macro& macro, Tokens& pending) {
  const std::size_t expected = macro.parameters.size();
  std::vector<Tokens> arguments(1);
  pending.pop_back();
  for (int open = 1;;) {
    if (!has_next(pending)) {
      m_source.refuse(name.place, fmt::format("the call of macro '{}' lacks its ')'", name.text));
    }
    Token token = take_next(pending);
    count(1, name.place);
    open += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    if (open == 0) {
      break;
    }
    if (open == 1 && token.is(",") && (!macro.variadic || arguments.size() < expected)) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(std::move(token));
    }
  }
  if ((expected == 0 && arguments.size() == 1 && arguments[0].empty()) ||
      (macro.variadic && arguments.size() + 1 == expected)) {
    arguments.resize(expected);
  }
  if (arguments.size() != expected) {
    m_source.refuse(name.place, fmt::format("macro '{}' takes {} argument(s), not {}", name.text,
                                            expected, arguments.size()));
  }
  return arguments;
}

Tokens Macros::substitute(const Token& name, const Macro& macro,
                          const std::vector<Tokens>& arguments) {
  const Deeper deeper(m_nesting, limits::nesting, m_source, name.place);
  const auto pastes_at = [&](std::size_t i) {
    return i < macro.body.size() && macro.body[i].is("##");
  };
  Tokens result;
  // Where the operands of the current run of ## begin; an empty argument adds nothing to them.
  std::size_t run = 0;
  for (std::size_t i = 0; i < macro.body.size(); ++i) {
    if (pastes_at(i)) {
      continue;
    }
    const bool joins = i > 0 && pastes_at(i - 1);
    Tokens part{macro.body[i]};
    part[0].place = name.place;
    if (const auto found = macro.parameters.find(part[0].text); found != macro.parameters.end()) {
      const Tokens& argument = arguments[found->second];
      count(argument.size(), name.place);
      part = joins || pastes_at(i + 1) ? argument : expand(argument);
    }
    count(part.size() + 1, name.place);
    run = joins ? run : result.size();
    const bool merges = joins && result.size() > run && !part.empty();
    if (merges) {
      paste(result.back(), part[0]);
    }
    result.insert(result.end(), part.begin() + (merges ? 1 : 0), part.end());
  }
  return result;
}

void Macros::paste(Token& left, const Token& right) const {
  Token token = pasted(left, right);
  if (token.kind == Token::Kind::stray) {
    m_source.refuse(left.place, fmt::format("'##' cannot join {} and {} into one token",
                                            described(left), described(right)));
  }
  left = std::move(token);
}

void Macros::count(std::size_t tokens, Place place) {
  m_produced += tokens;
  if (m_produced > limits::expanded_tokens) {
    m_source.refuse(place,
                    fmt::format("macros expand to more than {} tokens", limits::expanded_tokens));
  }
}

}  // namespace portune::stencil
