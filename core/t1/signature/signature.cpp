#include "core/t1/signature/signature.hpp"

#include <algorithm>
#include <utility>

#include "core/t1/signature/outline.hpp"
#include "core/t1/source_text.hpp"

namespace portune::t1::signature {
namespace {

constexpr std::string_view attribute_words =
    "__attribute__ __attribute __declspec __align__ alignas __launch_bounds__ __maxnreg__ "
    "__cluster_dims__ _Pragma";

Tokens without_attributes(TokenSpan rest) {
  Tokens kept;
  while (!rest.empty()) {
    const bool has_next = rest.size() > 1;
    if (has_next && rest[1] == "(" && is_one_of(rest[0].text, attribute_words)) {
      rest = rest.subspan(closing_bracket(rest.subspan(1)) + 2);
    } else if (has_next && rest[0] == "[" && rest[1] == "[") {
      rest = rest.subspan(closing_bracket(rest) + 1);
    } else {
      kept.push_back(rest.front());
      rest = rest.subspan(1);
    }
  }
  return kept;
}

std::size_t position_of(std::string_view text, TokenSpan tokens) {
  return static_cast<std::size_t>(std::ranges::find(tokens, text, &Token::text) - tokens.begin());
}

bool contains(TokenSpan tokens, std::string_view text) {
  return position_of(text, tokens) < tokens.size();
}

/// The items between the bracket that `tokens` begins with and its partner.
std::vector<TokenSpan> items_within(TokenSpan tokens) {
  if (tokens.empty() || !is_one_of(tokens.front().text, "( <")) {
    throw Unreadable();
  }
  return split_at_commas(tokens.subspan(1, closing_bracket(tokens) - 1));
}

class SignatureReader {
 public:
  SignatureReader(Language language, TokenSpan template_arguments)
      : m_language(language), m_template_arguments(template_arguments) {}

  void read(TokenSpan declaration) {
    const Tokens tokens = without_attributes(declaration);
    const bool is_certain = std::ranges::all_of(tokens, &Token::is_certain);
    const TokenSpan all = tokens;
    if (all.size() < 3) {
      return;
    }
    if (all[0] == "typedef") {
      // An attribute can make a vector of a number.
      const bool is_plain = is_certain && tokens.size() == declaration.size();
      const Declarator alias = read_declarator(all.subspan(1), m_language, m_types);
      name_type(alias.name, is_plain ? alias.type : KernelType{});
    } else if (all[0] == "using" && all[2] == "=") {
      name_type(all[1].text, is_certain ? type_of(all.subspan(3), m_types) : KernelType{});
    } else if (is_one_of(all[0].text, "struct class union") && all.back() == "}") {
      name_type(all[1].text, is_certain ? KernelType{.is_pointer = false} : KernelType{});
    } else if (all.back() == "}" && is_kernel(all)) {
      add_kernel(all, is_certain);
    }
  }

  std::vector<Signature> finish() && { return std::move(m_signatures); }

 private:
  [[nodiscard]] KernelType type_of(TokenSpan tokens, const TypeNames& names) const {
    return read_declarator(tokens, m_language, names).type;
  }

  /// Namespaces are not told apart, so a name with two meanings has none.
  void name_type(const std::string& name, const KernelType& type) {
    if (KernelType& known = m_types.try_emplace(name, type).first->second; known != type) {
      known = {};
    }
  }

  [[nodiscard]] bool is_kernel(TokenSpan tokens) const {
    return m_language == Language::cuda
               ? contains(tokens, "__global__")
               : contains(tokens, "__kernel") || contains(tokens, "kernel");
  }

  /// `tokens` end with the parameters in their parentheses, and the body.
  void add_kernel(TokenSpan tokens, bool is_certain) {
    std::size_t open = position_of("(", tokens);
    while (open < tokens.size() &&
           open + closing_bracket(tokens.subspan(open)) + 3 != tokens.size()) {
      open += 1 + position_of("(", tokens.subspan(open + 1));
    }
    // A specialisation has no name there, and takes what its template does.
    if (open == 0 || open == tokens.size() || !is_identifier(tokens[open - 1].text)) {
      return;
    }
    Signature& signature = m_signatures.emplace_back(Signature{.kernel = tokens[open - 1].text});
    if (!is_certain || contains(tokens, "...")) {
      return;
    }
    TypeNames names = m_types;
    if (const std::size_t start = position_of("template", tokens); start < tokens.size()) {
      signature.template_parameters = bind_template(tokens.subspan(start + 1), names);
    }
    signature.parameters = read_parameters(tokens.subspan(open), names);
  }

  [[nodiscard]] std::vector<Declarator> read_parameters(TokenSpan list,
                                                        const TypeNames& names) const {
    std::vector<Declarator> parameters;
    for (const TokenSpan parameter : items_within(list)) {
      if (parameter.size() != 1 || parameter.front() != "void") {
        parameters.push_back(read_declarator(parameter, m_language, names));
      }
    }
    return parameters;
  }

  /// Adds to `names` the types that a template's parameters stand for.
  std::vector<TemplateParameter> bind_template(TokenSpan list, TypeNames& names) const {
    const std::vector<TokenSpan> arguments = m_template_arguments.empty()
                                                 ? std::vector<TokenSpan>()
                                                 : items_within(m_template_arguments);
    std::vector<TemplateParameter> parameters;
    for (const TokenSpan parameter : items_within(list)) {
      const std::size_t equals = position_of("=", parameter);
      if (equals == 0) {
        throw Unreadable();
      }
      const bool is_given = parameters.size() < arguments.size();
      const TokenSpan value = is_given ? arguments[parameters.size()]
                                       : parameter.subspan(std::min(equals + 1, parameter.size()));
      const auto& [name, is_type] = parameters.emplace_back(TemplateParameter{
          parameter[equals - 1].text, is_one_of(parameter[0].text, "typename class")});
      names[name] = is_type && std::ranges::all_of(value, &Token::is_certain)
                        ? type_of(value, is_given ? m_types : names)
                        : KernelType{};
    }
    return parameters;
  }

  Language m_language;
  TokenSpan m_template_arguments;
  TypeNames m_types;
  std::vector<Signature> m_signatures;
};

}  // namespace

std::vector<Signature> read_signatures(const Program& program, Language language,
                                       std::string_view template_arguments) {
  try {
    const Outline outline = outline_of(program, language, template_arguments);
    SignatureReader reader(language, outline.appendix);
    for (const Tokens& declaration : outline.declarations) {
      reader.read(declaration);
    }
    return std::move(reader).finish();
  } catch (const Unreadable&) {
    return {};
  }
}

std::optional<std::vector<Declarator>> parameters_of(const Program& program, Language language,
                                                     std::string_view kernel) {
  const std::string_view path = kernel.substr(0, kernel.find('<'));
  const Tokens words = tokenize(path);
  std::vector<Signature> found = read_signatures(program, language, kernel.substr(path.size()));
  std::erase_if(found, [&](const Signature& signature) {
    return words.empty() || words.back() != signature.kernel;
  });
  return found.size() == 1 ? std::move(found.front().parameters) : std::nullopt;
}

}  // namespace portune::t1::signature
