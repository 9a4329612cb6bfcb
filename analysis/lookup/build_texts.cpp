#include "analysis/lookup/build_texts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/expression/lexer.hpp"
#include "core/language.hpp"
#include "core/value.hpp"

namespace portune::analysis::lookup {
namespace {

/// Whether the lines after a `#define` with this text stay as they are.
bool fits_a_line(std::string_view text) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\t'; };
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(" \t") + 1);
  return std::ranges::none_of(text, is_control) && text.find("/*") == std::string_view::npos &&
         !trimmed.ends_with('\\') && !trimmed.ends_with("?\?/");
}

/// OpenCL has double quotes around blanks, and no escapes that all compilers agree on.
std::optional<std::string> as_option(const std::string& text) {
  if (text.find_first_of("\"'\\\t") != std::string::npos) {
    return std::nullopt;
  }
  return text.find(' ') == std::string::npos ? text : '"' + text + '"';
}

void append_option(std::string& options, std::string_view option) {
  options += options.empty() || option.empty() ? "" : " ";
  options += option;
}

}  // namespace

TextByLanguage compiler_options_of(const Subject& subject, std::size_t launch) {
  if (launch >= subject.launch_options.size()) {
    return {};
  }
  const t1::OptionsByLanguage& known = subject.launch_options[launch];
  const auto text_for = [&](Language language) {
    const std::string name = portune::to_text(language);
    const auto options = known.contains(name) ? known.find(name) : known.begin();
    return options == known.end() ? "" : options->second;
  };
  return {text_for(Language::opencl), text_for(Language::cuda)};
}

BuildTexts build_texts(const Subject& subject, const Values& configuration,
                       std::set<std::string>& notes) {
  std::string definitions;
  BuildTexts texts;
  for (std::size_t i = 0; i < configuration.size(); ++i) {
    const Parameter& parameter = subject.space.parameters[i];
    if (parameter.binding != Binding::build) {
      continue;
    }
    const std::string value = macro_text(configuration[i]);
    if (!expression::is_identifier(parameter.name) || !fits_a_line(value)) {
      notes.insert(fmt::format("'{}' cannot be a macro, so 'options' and 'defines' lack it",
                               parameter.name));
      continue;
    }
    texts.defines += fmt::format("#define {} {}\n", parameter.name, value);
    if (const std::optional<std::string> word = as_option(value)) {
      append_option(definitions, fmt::format("-D{}={}", parameter.name, *word));
    } else {
      notes.insert(fmt::format("'options' cannot hold a value of '{}'; build with 'defines'",
                               parameter.name));
    }
  }
  texts.options = compiler_options_of(subject);
  for (std::string& options : texts.options) {
    append_option(options, std::exchange(options, definitions));
  }
  return texts;
}

}  // namespace portune::analysis::lookup
