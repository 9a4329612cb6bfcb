#include "worker/executor/plugin_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/language.hpp"

namespace portune::worker {
namespace {

void refuse_unknown(std::string_view flag, std::string_view noun,
                    const std::map<std::string, std::string>& given,
                    const std::vector<std::string>& declared) {
  for (const auto& [name, value] : given) {
    if (std::ranges::count(declared, name) == 0) {
      throw InputError(
          fmt::format("{}: there is no {} '{}' (the problem has {}){}", flag, noun, name,
                      declared.empty() ? "none" : fmt::to_string(fmt::join(declared, ", ")),
                      suggestion(name, declared)));
    }
  }
}

}  // namespace

PluginSetup::PluginSetup(const ProblemBundle& bundle, std::optional<Language> language)
    : m_bundle(bundle), m_sizes(bundle.size_requests), m_wanted(language) {}

std::vector<std::optional<InputFile>> PluginSetup::inputs(const std::vector<std::string>& names) {
  m_input_names = names;
  refuse_unknown_inputs();
  std::vector<std::optional<InputFile>> files(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto given = m_bundle.inputs.find(names[i]); given != m_bundle.inputs.end()) {
      files[i] = {given->second, m_bundle.binary_files.at(given->second)};
    }
  }
  return files;
}

std::vector<std::optional<std::string>> PluginSetup::arguments(
    const std::vector<std::string>& names) {
  m_argument_names = names;
  refuse_unknown_arguments();
  std::vector<std::optional<std::string>> values(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto given = m_bundle.arguments.find(names[i]); given != m_bundle.arguments.end()) {
      values[i] = given->second;
    }
  }
  return values;
}

void PluginSetup::fix_size(const Size& size) { m_sizes.fix(size); }

std::vector<std::int64_t> PluginSetup::sizes(const std::vector<Size>& defaults,
                                             const std::vector<SizePreset>& presets) {
  m_size_names.resize(defaults.size());
  std::ranges::transform(defaults, m_size_names.begin(), &Size::name);
  return m_sizes.apply(defaults, presets);
}

Language PluginSetup::language(const std::vector<Language>& offered) {
  if (offered.empty() || std::set(offered.begin(), offered.end()).size() < offered.size()) {
    throw InputError("Setup::language must be offered at least one language, and each only once");
  }
  m_languages = offered;
  refuse_missing_language();
  return m_wanted.value_or(offered.front());
}

const std::vector<Size>& PluginSetup::finish() const {
  refuse_missing_language();
  refuse_unknown_inputs();
  refuse_unknown_arguments();
  return m_sizes.resolved();
}

void PluginSetup::refuse_missing_language() const {
  if (m_wanted && std::ranges::count(m_languages, *m_wanted) == 0) {
    throw InputError(fmt::format("there is no {} kernel", to_text(*m_wanted)));
  }
}

void PluginSetup::refuse_unknown_inputs() const {
  refuse_unknown("--input", "input", m_bundle.inputs, m_input_names);
}

void PluginSetup::refuse_unknown_arguments() const {
  for (const auto& [name, value] : m_bundle.arguments) {
    if (std::ranges::count(m_size_names, name) > 0 &&
        std::ranges::count(m_argument_names, name) == 0) {
      throw InputError(fmt::format("--arg: '{0}' is a size; write --size {0}={1}", name, value));
    }
  }
  refuse_unknown("--arg", "argument", m_bundle.arguments, m_argument_names);
}

}  // namespace portune::worker
