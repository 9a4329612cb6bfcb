#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "cli/reference/reference.hpp"
#include "orchestrator/nightly/suite.hpp"
#include "worker/host/installation.hpp"

namespace portune::cli {
namespace {

using Offers = std::vector<std::string>;

Offers offers_for_problem() {
  Offers offers = {"*.json", "*.imcl", "*.so"};
  for (const auto& [name, file] : worker::built_in_workloads()) {
    offers.push_back(name);
  }
  for (const auto& [suite, generator] : worker::built_in_generators()) {
    for (const orchestrator::SuiteEntry& entry : orchestrator::read_suite(suite).entries) {
      offers.push_back(entry.problem);
    }
  }
  return offers;
}

Offers offers_for_suite() {
  std::set<std::string> offers = {"*.json"};
  for (const auto& [name, file] : worker::built_in_workloads()) {
    offers.insert(std::filesystem::path(name).parent_path());
  }
  for (const auto& [suite, generator] : worker::built_in_generators()) {
    offers.insert(suite);
  }
  return {offers.begin(), offers.end()};
}

Offers offers_for_value(const ArgumentUsage& argument) {
  if (!argument.choices.empty()) {
    return argument.choices;
  }
  if (argument.placeholder == "PROBLEM") {
    return offers_for_problem();
  }
  if (argument.placeholder == "SUITE") {
    return offers_for_suite();
  }
  if (const auto ending = std::filesystem::path(argument.placeholder).extension();
      !ending.empty()) {
    return {"*" + ending.string()};
  }
  // By a flag or a placeholder. Most of these take other values too.
  const std::map<std::string, Offers> usual = {{"--devices", {"cpu", "gpu", "opencl", "cuda"}},
                                               {"--objective", {"time", "end_to_end", "energy"}},
                                               {"--size", {"tiny", "small", "large"}},
                                               {"--split", {"equal"}},
                                               {"DATA", {"*"}},
                                               {"FILE", {"*"}},
                                               {"FOLDER", {"*/"}},
                                               {"KERNEL", {"*.cl", "*.cu"}},
                                               {"NAME=PATH", {"*"}}};
  const bool goes_by_flag = !argument.flags.empty() && usual.contains(argument.flags.back());
  const auto found = usual.find(goes_by_flag ? argument.flags.back() : argument.placeholder);
  return found != usual.end() ? found->second : Offers();
}

Offers offers_of_flags(const Usage& usage) {
  Offers offers;
  for (const ArgumentUsage& option : usage.options) {
    for (const std::string& flag : option.flags) {
      offers.push_back(flag + '\t' + option.help);
    }
  }
  return offers;
}

/// Null unless `flag` names an option that takes a value.
const ArgumentUsage* option_with_value(const Usage& command, const std::string& flag) {
  const auto found = std::ranges::find_if(command.options, [&](const ArgumentUsage& option) {
    return !option.placeholder.empty() && std::ranges::count(option.flags, flag) > 0;
  });
  return found != command.options.end() ? &*found : nullptr;
}

Offers offers_in_command(const Usage& command, std::span<const std::string> words) {
  const ArgumentUsage* awaiting = nullptr;
  std::size_t position = 0;
  for (const std::string& word : words.first(words.size() - 1)) {
    if (awaiting != nullptr) {
      awaiting = nullptr;
    } else if (word.starts_with('-')) {
      awaiting = option_with_value(command, word);
    } else if (position < command.positionals.size() && !command.positionals[position].repeats) {
      ++position;
    }
  }

  const std::string& last = words.back();
  if (const std::size_t equals = last.find('=');
      awaiting == nullptr && equals != std::string::npos) {
    awaiting = option_with_value(command, last.substr(0, equals));
  }
  if (awaiting != nullptr) {
    return offers_for_value(*awaiting);
  }
  return last.starts_with('-') || position == command.positionals.size()
             ? offers_of_flags(command)
             : offers_for_value(command.positionals[position]);
}

Offers offers_in_program(const Usage& program, std::span<const std::string> words) {
  if (words.size() > 1) {
    const auto command = std::ranges::find(program.commands, words.front(), &Usage::name);
    return command != program.commands.end() ? offers_in_command(*command, words.subspan(1))
                                             : Offers();
  }
  if (words.front().starts_with('-')) {
    return offers_of_flags(program);
  }
  Offers offers;
  for (const Usage& command : program.commands) {
    offers.push_back(command.name + '\t' + command.summary);
  }
  return offers;
}

}  // namespace

std::string completions(const Usage& program, std::span<const std::string> words) {
  std::string lines;
  for (std::string offer : offers_in_program(program, words)) {
    std::ranges::replace(offer, '\n', ' ');
    lines += offer + '\n';
  }
  return lines;
}

}  // namespace portune::cli
