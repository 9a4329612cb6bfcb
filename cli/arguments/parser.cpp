// CLI11 takes the words apart and lays out the help. The messages are ours, so that they can say
// what to do next.
#include "cli/arguments/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <memory>

#include "core/error.hpp"
#include "core/support/text.hpp"

namespace portune::cli {
namespace {

class WrappingFormatter final : public CLI::Formatter {
 public:
  WrappingFormatter() {
    column_width(indent);
    label("Positionals", "Arguments");
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return ' ' + option->get_option_text();
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::string text;
    std::size_t line_start = 0;
    for (const std::string_view word : split(option->get_description(), ' ')) {
      if (indent + text.size() - line_start + word.size() >= page_width) {
        text += '\n';
        line_start = text.size();
      } else if (!text.empty()) {
        text += ' ';
      }
      text += word;
    }
    return text;
  }

 private:
  static constexpr std::size_t indent = 28;
  static constexpr std::size_t page_width = 100;
};

class CommandLine {
 public:
  CommandLine(const Command::Help& help, const Arguments& arguments)
      : m_help(help), m_arguments(arguments.all()), m_app(help.summary, "portune " + help.name) {
    m_app.allow_extras()->formatter(std::make_shared<WrappingFormatter>());
    m_app.set_help_flag("-h,--help", "Print this help");
    m_app.footer("Example:\n  " + help.example);
    for (const Argument& argument : m_arguments) {
      add(argument, argument.names)->group(argument.heading);
      if (!argument.former_name.empty()) {
        add(argument, argument.former_name)->group("");
      }
    }
  }

  bool parse(std::span<const std::string> words) {
    try {
      m_app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
      fmt::print("{}", boost::replace_all_copy(m_app.help(), "\n\n\n", "\n\n"));
      return false;
    } catch (const CLI::RequiredError&) {
      // Said below, unless an unknown flag is the likelier mistake.
    } catch (const CLI::ArgumentMismatch&) {
      refuse_bare(words.back());
    } catch (const CLI::ParseError& error) {
      throw InputError(error.what());
    }
    refuse_left_over();
    for (const Argument& argument : m_arguments) {
      check_rules(argument);
    }
    for (const Argument& argument : m_arguments) {
      for (const std::string& value : m_values.at(&argument)) {
        hand_over(argument, value);
      }
    }
    return true;
  }

 private:
  CLI::Option* add(const Argument& argument, const std::string& names) {
    const std::string help = argument.full_help();
    std::vector<std::string>& values = m_values[&argument];
    if (argument.placeholder.empty() && !argument.is_positional()) {
      const auto note = [&values] { values = {""}; };
      return m_app.add_flag_callback(names, note, help);
    }
    const auto keep = [&values](const std::vector<std::string>& given) {
      values.insert(values.end(), given.begin(), given.end());
      return true;
    };
    CLI::Option* option = m_app.add_option(names, CLI::callback_t(keep), help);
    if (!argument.is_positional()) {
      return option->take_all()->option_text(argument.placeholder +
                                             (argument.repeats ? " ..." : ""));
    }
    return (argument.repeats ? option->expected(1, -1)->allow_extra_args() : option)->required();
  }

  /// Null if the command has no such flag.
  [[nodiscard]] const Argument* flag_named(std::string_view word) const {
    const auto found = std::ranges::find_if(m_arguments, [&](const Argument& argument) {
      return !argument.is_positional() && word.starts_with('-') &&
             (argument.former_name == word ||
              std::ranges::count(split(argument.names, ','), word) > 0);
    });
    return found == m_arguments.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool is_given(std::string_view flag) const {
    const Argument* argument = flag_named(flag);
    return argument != nullptr && !m_values.at(argument).empty();
  }

  [[noreturn]] void refuse_bare(const std::string& word) const {
    const std::string_view flag = split(word, '=').front();
    const Argument* argument = flag_named(flag);
    throw InputError(fmt::format("{0} needs a value, as in {0} {1}", flag,
                                 argument != nullptr ? argument->placeholder : "VALUE"));
  }

  void refuse_left_over() const {
    std::vector<std::string> words = m_app.remaining();
    std::erase(words, "--");
    const auto flag =
        std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
    if (flag != words.end()) {
      std::vector<std::string> known = {"--help"};
      for (const Argument& argument : m_arguments) {
        known.emplace_back(split(argument.names, ',').back());
      }
      const std::string_view name = split(*flag, '=').front();
      throw InputError(
          fmt::format("{} has no flag '{}'{}", m_help.name, name, suggestion(name, known)));
    }
    if (!words.empty()) {
      throw InputError(fmt::format("'{}' is one argument too many for {}{}", words.front(),
                                   m_help.name, advice_on_extra(words.front())));
    }
  }

  [[nodiscard]] std::string advice_on_extra(const std::string& word) const {
    if (word.find('=') != std::string::npos) {
      return "; repeat a flag for each of its values";
    }
    if (!word.ends_with(".h5")) {
      return "";
    }
    const Argument* output = flag_named("-o");
    if (output != nullptr && output->placeholder.ends_with(".h5") && !is_given("-o")) {
      return "; to write there, give -o " + word;
    }
    return m_arguments.front().names == "DATA" ? "; `portune import` merges several files" : "";
  }

  void check_rules(const Argument& argument) const {
    const std::string name = argument.name();
    const std::size_t count = m_values.at(&argument).size();
    if (count == 0) {
      if (argument.is_required) {
        throw InputError(fmt::format("{} needs {}{}{}, as in:\n  {}", m_help.name, name,
                                     argument.is_positional() ? "" : " ", argument.placeholder,
                                     m_help.example));
      }
      return;
    }
    if (count > 1 && !argument.repeats) {
      throw InputError(fmt::format("{} is given {} times; give it once", name, count));
    }
    for (const std::string& other : argument.needed) {
      if (!is_given(other)) {
        throw InputError(fmt::format("{0} needs {1}; add that, or leave out {0}", name, other));
      }
    }
    for (const std::string& other : argument.excluded) {
      if (is_given(other)) {
        throw InputError(fmt::format("{} does not go with {}; leave out one of them", name, other));
      }
    }
  }

  void hand_over(const Argument& argument, const std::string& given) const {
    // CLI11 takes whatever follows a flag for its value.
    if (!argument.is_positional() && flag_named(given) != nullptr) {
      refuse_bare(argument.name());
    }
    const std::vector<std::string>& choices = argument.choices;
    try {
      const std::string value = argument.respell ? argument.respell(given) : given;
      if (!choices.empty() && std::ranges::count(choices, value) == 0) {
        throw InputError(fmt::format("'{}' is none of {}{}", value, fmt::join(choices, ", "),
                                     suggestion(value, choices)));
      }
      argument.take(value);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", argument.name(), error.what()));
    }
  }

  const Command::Help& m_help;
  const std::deque<Argument>& m_arguments;
  CLI::App m_app;
  /// As they were given. A flag that takes none has an empty one.
  std::map<const Argument*, std::vector<std::string>> m_values;
};

}  // namespace

bool parse(const Command::Help& help, const Arguments& arguments,
           std::span<const std::string> words) {
  return CommandLine(help, arguments).parse(words);
}

}  // namespace portune::cli
