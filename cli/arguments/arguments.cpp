#include "cli/arguments/arguments.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/support/text.hpp"

namespace portune::cli {

std::string Argument::full_help() const {
  std::string text = help;
  if (!choices.empty()) {
    text += fmt::format(". One of {}", fmt::join(choices, ", "));
  }
  if (!needed.empty()) {
    text += fmt::format(". Needs {}", fmt::join(needed, " and "));
  }
  return is_required && !is_positional() ? text + ". Required" : text;
}

Argument& Argument::here(const std::string& remark) {
  help += fmt::format(" ({})", remark);
  return *this;
}

Argument& Argument::required() {
  is_required = true;
  return *this;
}

Argument& Argument::formerly(std::string flag) {
  former_name = std::move(flag);
  return *this;
}

Argument& Argument::needs(std::string flag) {
  needed.push_back(std::move(flag));
  return *this;
}

Argument& Argument::excludes(std::string flag) {
  excluded.push_back(std::move(flag));
  return *this;
}

std::uint64_t WholeRange::parse(const std::string& text) const {
  const std::optional<std::uint64_t> number = parse_number<std::uint64_t>(text);
  if (number && *number >= least && *number <= most) {
    return *number;
  }
  throw InputError(fmt::format("'{}' is not a whole number from {} {}", text, least,
                               most == WholeRange().most ? "up" : fmt::format("to {}", most)));
}

Argument& Arguments::positional(const std::string& name, std::string& target,
                                const std::string& help) {
  return option(name, "", target, help).required();
}

Argument& Arguments::positional(const std::string& name, std::vector<std::string>& target,
                                const std::string& help) {
  return option(name, "", target, help).required();
}

Argument& Arguments::flag(const std::string& names, bool& target, const std::string& help) {
  const auto take = [&target](const std::string& /*nothing*/) { target = true; };
  return option(names, "", take, help);
}

Argument& Arguments::option(const std::string& names, const std::string& placeholder,
                            Argument::Take take, const std::string& help) {
  return m_all.emplace_back(Argument{names, placeholder, help, m_heading, std::move(take)});
}

Argument& Arguments::option(const std::string& names, const std::string& placeholder,
                            std::vector<std::string>& target, const std::string& help) {
  const auto take = [&target](const std::string& text) { target.push_back(text); };
  Argument& argument = option(names, placeholder, take, help);
  argument.repeats = true;
  return argument;
}

Argument& Arguments::number(const std::string& names, WholeRange range, std::uint64_t& target,
                            const std::string& help) {
  const auto take = [&target, range](const std::string& text) { target = range.parse(text); };
  return option(names, "N", take, help);
}

Argument& Arguments::number(const std::string& names, WholeRange range,
                            std::optional<std::uint64_t>& target, const std::string& help) {
  const auto take = [&target, range](const std::string& text) { target = range.parse(text); };
  return option(names, "N", take, help);
}

Argument& Arguments::duration(const std::string& names, Seconds& target, const std::string& help) {
  const auto take = [&target](const std::string& text) { target = parse_duration(text); };
  return option(names, "TIME", take, help);
}

Argument& Arguments::choice(const std::string& names, const std::vector<std::string>& choices,
                            std::string& target, const std::string& help) {
  Argument& argument = option(names, "NAME", target, help);
  argument.choices = choices;
  return argument.here("default: " + target);
}

}  // namespace portune::cli
