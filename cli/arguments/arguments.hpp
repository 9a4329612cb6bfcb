// What a command takes, as data. The parser, `--help` and the completions all go by it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/support/time.hpp"

namespace portune::cli {

/// A flag, or a positional argument.
struct Argument {
  /// Gets each value. May throw InputError, to which the parser adds the flag's name.
  using Take = std::function<void(const std::string&)>;

  /// "-o,--output", or "DATA" for a positional one.
  std::string names;
  /// Stands for a flag's value. It is empty for a flag that takes none.
  std::string placeholder;
  std::string help;
  /// What `--help` lists it under.
  std::string heading;
  Take take;
  /// Empty if any value may be tried.
  std::vector<std::string> choices;
  /// If set, it gets each value first, and gives one of the `choices` for another name of it.
  std::function<std::string(const std::string&)> respell;
  bool repeats = false;
  bool is_required = false;
  /// It still works, but is not shown.
  std::string former_name;
  std::vector<std::string> needed;
  std::vector<std::string> excluded;

  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
  /// The first of its names, which messages and the rules below use.
  [[nodiscard]] std::string name() const { return names.substr(0, names.find(',')); }
  /// With its choices, and what it needs.
  [[nodiscard]] std::string full_help() const;

  /// Ends the help with what is so for this command only, such as a default, in parentheses.
  Argument& here(const std::string& remark);
  Argument& required();
  Argument& formerly(std::string flag);
  Argument& needs(std::string flag);
  Argument& excludes(std::string flag);
};

struct WholeRange {
  std::uint64_t least = 0;
  std::uint64_t most = std::numeric_limits<std::uint64_t>::max();

  /// Throws InputError, naming the range, unless `text` is a number in it.
  [[nodiscard]] std::uint64_t parse(const std::string& text) const;
};

/// Binds a command's arguments to its variables.
class Arguments {
 public:
  /// For the flags that follow.
  void heading(std::string text) { m_heading = std::move(text); }

  Argument& positional(const std::string& name, std::string& target, const std::string& help);
  /// One or more.
  Argument& positional(const std::string& name, std::vector<std::string>& target,
                       const std::string& help);

  Argument& flag(const std::string& names, bool& target, const std::string& help);
  Argument& option(const std::string& names, const std::string& placeholder, Argument::Take take,
                   const std::string& help);
  /// `target` is a text, a path, or an optional one.
  template <class Target>
    requires std::is_assignable_v<Target&, const std::string&>
  Argument& option(const std::string& names, const std::string& placeholder, Target& target,
                   const std::string& help) {
    return option(
        names, placeholder, [&target](const std::string& text) { target = text; }, help);
  }
  /// May be given many times.
  Argument& option(const std::string& names, const std::string& placeholder,
                   std::vector<std::string>& target, const std::string& help);
  Argument& number(const std::string& names, WholeRange range, std::uint64_t& target,
                   const std::string& help);
  Argument& number(const std::string& names, WholeRange range, std::optional<std::uint64_t>& target,
                   const std::string& help);
  Argument& duration(const std::string& names, Seconds& target, const std::string& help);
  /// `target` holds the default.
  Argument& choice(const std::string& names, const std::vector<std::string>& choices,
                   std::string& target, const std::string& help);

  /// Says that every rank of a job runs the command, so that only one should refuse it.
  void span_ranks() { m_spans_ranks = true; }

  [[nodiscard]] const std::deque<Argument>& all() const { return m_all; }
  [[nodiscard]] bool spans_ranks() const { return m_spans_ranks; }

 private:
  std::deque<Argument> m_all;
  std::string m_heading = "Options";
  bool m_spans_ranks = false;
};

}  // namespace portune::cli
