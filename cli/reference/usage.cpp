#include "cli/reference/usage.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "core/text.hpp"

namespace portune::cli {
namespace {

/// CLI11 keeps them only as text, in a type's name: ":{csv,t4}".
std::vector<std::string> choices_in(std::string_view type) {
  const std::size_t opening = type.find('{');
  if (opening == std::string_view::npos) {
    return {};
  }
  const auto choices = split(type.substr(opening + 1, type.rfind('}') - opening - 1), ',');
  return {choices.begin(), choices.end()};
}

ArgumentUsage argument_usage(const CLI::Option& option) {
  ArgumentUsage usage{.help = option.get_description(), .repeats = option.get_expected_max() > 1};
  for (const std::string& letter : option.get_snames()) {
    usage.flags.push_back("-" + letter);
  }
  for (const std::string& name : option.get_lnames()) {
    usage.flags.push_back("--" + name);
  }
  if (usage.flags.empty()) {
    usage.placeholder = option.get_name();
  } else if (option.get_items_expected_max() > 0) {
    usage.choices = choices_in(option.get_type_name());
    usage.placeholder = usage.choices.empty() ? option.get_type_name()
                                              : fmt::to_string(fmt::join(usage.choices, "|"));
    if (!option.get_default_str().empty()) {
      usage.help += fmt::format(" (default {})", option.get_default_str());
    }
  }
  return usage;
}

}  // namespace

Usage usage_of(const CLI::App& app) {
  Usage usage{.name = app.get_name(), .summary = app.get_description(), .footer = app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    (option->nonpositional() ? usage.options : usage.positionals)
        .push_back(argument_usage(*option));
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    usage.commands.push_back(usage_of(*command));
  }
  return usage;
}

}  // namespace portune::cli
