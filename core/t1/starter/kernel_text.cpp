#include "core/t1/starter/kernel_text.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <iterator>
#include <vector>

#include "core/support/text.hpp"

namespace portune::t1::starter {
namespace {

using signature::Token;
using signature::Tokens;

void append(KernelText& text, Tokens& part, std::string_view code) {
  for (const Token& token : signature::tokenize(code)) {
    part.push_back(token);
    text.own.push_back(token);
  }
}

/// `absent` is the name that the line before tested with `#ifndef`.
void add_definition(std::string_view operand, std::string_view absent, KernelText& text) {
  const std::string name(leading_word(operand));
  std::string_view body = operand.substr(name.size());
  if (body.starts_with('(')) {
    const std::string_view parameters = body.substr(0, body.find(')'));
    text.defined.merge(words_in(parameters));
    text.macros[name].parameters.merge(words_in(parameters));
    body.remove_prefix(parameters.size());
  }
  text.macros[name].body.merge(words_in(body));
  const Tokens value = signature::tokenize(body);
  const std::optional<int> number =
      value.size() == 1 ? parse_number<int>(value.front().text) : std::nullopt;
  if (name == absent && value.size() == 1) {
    text.fallbacks[name] = value.front().text;
  } else if (!number || !text.constants.emplace(name, *number).second) {
    text.defined.insert(name);
  }
  append(text, text.code, "; " + std::string(body) + " ;");
}

void remove_other_kernels(Tokens& tokens, const std::string& kernel) {
  const auto begins_kernel = [](const Token& token) {
    return is_one_of(token.text, "kernel __kernel __global__");
  };
  auto start = std::ranges::find_if(tokens, begins_kernel);
  while (start != tokens.end()) {
    // Branches may leave the braces unbalanced, so the next kernel ends it at the latest.
    const auto next = std::find_if(start + 1, tokens.end(), begins_kernel);
    auto end = std::find(start, next, "{");
    const bool is_other = end != next && std::find(start, end, kernel) == end;
    for (int depth = 0; end != next;) {
      depth += *end == "{" ? 1 : *end == "}" ? -1 : 0;
      ++end;
      if (depth == 0) {
        break;
      }
    }
    end = is_other ? tokens.erase(start, end) : end;
    start = std::find_if(end, tokens.end(), begins_kernel);
  }
}

}  // namespace

KernelText text_of(std::string_view source, const std::optional<std::string>& kernel) {
  KernelText text;
  std::string absent;
  for (const SourceLine& line : split_lines(source)) {
    const std::string_view word = leading_word(line.operand);
    if (line.directive.empty()) {
      append(text, text.code, line.code);
    } else if (line.directive == "define") {
      add_definition(line.operand, absent, text);
    } else if (is_one_of(line.directive, "if elif")) {
      append(text, text.conditions, line.operand + " ;");
    } else if (line.directive == "ifdef") {
      text.switches.emplace(word);
    } else if (line.directive == "pragma" && word == "unroll") {
      append(text, text.code, "; " + line.operand.substr(word.size()) + " ;");
    }
    if (!line.code.empty()) {
      absent = line.directive == "ifndef" ? line.operand : "";
    }
  }
  if (kernel) {
    remove_other_kernels(text.own, *kernel);
  }
  return text;
}

std::string namespaces_of(const KernelText& text, std::string_view kernel) {
  // For each open brace, the namespaces within it.
  std::vector<std::string> scopes = {""};
  std::optional<std::string> opening;
  bool is_kernel = false;
  for (const Token& token : text.code) {
    if (is_kernel && token == kernel) {
      return scopes.back();
    }
    if (token == "{") {
      scopes.push_back(scopes.back() + opening.value_or(""));
    } else if (token == "}" && scopes.size() > 1) {
      scopes.pop_back();
    } else if (opening && is_identifier(token.text)) {
      *opening += token.text + "::";
    }
    const bool ends_head = is_one_of(token.text, "{ ;");
    is_kernel = token == "__global__" || (is_kernel && !ends_head);
    opening = token == "namespace" ? "" : ends_head ? std::nullopt : opening;
  }
  return "";
}

std::string_view token_at(signature::TokenSpan tokens, std::ptrdiff_t i) {
  return i < 0 || i >= std::ssize(tokens) ? std::string_view(";")
                                          : tokens[static_cast<std::size_t>(i)].text;
}

signature::TokenSpan expression_at(signature::TokenSpan tokens, std::ptrdiff_t first,
                                   std::string_view ends) {
  const auto start = tokens.begin() + std::min(first, std::ssize(tokens));
  auto end = start;
  for (int depth = 0; end != tokens.end(); ++end) {
    if (depth == 0 && (is_one_of(end->text, ") ] }") || is_one_of(end->text, ends))) {
      break;
    }
    depth += is_one_of(end->text, "( [ {") ? 1 : is_one_of(end->text, ") ] }") ? -1 : 0;
  }
  return {start, end};
}

bool mentions(const std::string& name, std::string_view parts) {
  const std::string lower = boost::to_lower_copy(name);
  return std::ranges::any_of(split(parts, ' '), [&](std::string_view part) {
    return lower.find(part) != std::string::npos;
  });
}

}  // namespace portune::t1::starter
