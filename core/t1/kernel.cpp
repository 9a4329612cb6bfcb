#include "core/t1/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "core/support/digest.hpp"
#include "core/t1/reach.hpp"
#include "core/t1/unroll_factors.hpp"
#include "core/value.hpp"

namespace portune::t1 {
namespace {

namespace fs = std::filesystem;

constexpr const char* group_size_prefix = "block_size_";
constexpr const char* groups_prefix = "grid_size_";

/// Splits at blanks outside double quotes.
std::vector<std::string> split_options(const Node& entry) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const char letter : entry.text()) {
    quoted = quoted != (letter == '"');
    if (!quoted && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  if (quoted) {
    entry.fail("a quote is not closed");
  }
  std::erase(words, "");
  return words;
}

/// Options that make the compiler read a file which the expander never saw.
bool brings_in_code(const std::string& option) {
  return option.starts_with("-include") || option.starts_with("-imacros") ||
         option.starts_with("--pre-include") || option.find("##") != std::string::npos;
}

std::string read_name(const Source& source) {
  const Node name = source.keys.find("KernelName").value_or(source.specification.at("KernelName"));
  if (name.text().empty()) {
    name.fail("the name is empty");
  }
  std::vector<std::string> types;
  for (const Node& type : source.keys.items_of("KernelTypeNames")) {
    types.push_back(type.text());
  }
  return types.empty() ? name.text() : fmt::format("{}<{}>", name.text(), fmt::join(types, ", "));
}

TextFile find_kernel(const Node& name, Files& files) {
  const std::array<fs::path, 3> folders = {files.home(), files.home() / "..", fs::path()};
  if (std::optional<TextFile> file = files.find_text(name.text(), folders)) {
    return *std::move(file);
  }
  name.fail(fmt::format(
      "there is no file '{}' in this file's folder, its parent or the working directory",
      name.text()));
}

}  // namespace

Kernel::Kernel(const Source& source, std::span<const Parameter> parameters, Files& files,
               Notes& notes)
    : m_language(source.language), m_name(read_name(source)) {
  for (const Parameter& parameter : parameters) {
    m_parameters.insert(parameter.name);
  }
  IncludeSettings includes{.language = m_language, .predefined = m_parameters};
  read_options(source.keys, includes, files, notes);
  const Words option_words = words_in(fmt::format("{}", fmt::join(m_options, " ")));
  for (const std::string& word : option_words) {
    // `-DNAME` is one word here.
    includes.predefined.insert({word, word.substr(1)});
  }

  m_source = expand_includes(find_kernel(source.keys.at("KernelFile"), files), includes, files);
  m_source.words.insert(option_words.begin(), option_words.end());
  m_source.words.merge(words_in(m_name));
  m_source.may_use_other_words |= std::ranges::any_of(m_options, brings_in_code);
}

void Kernel::read_options(const Node& keys, IncludeSettings& includes, const Files& files,
                          Notes& notes) {
  const std::optional<Node> options = keys.find("CompilerOptions");
  if (!options) {
    return;
  }
  bool folder_follows = false;
  for (const Node& entry : options->items_or_self()) {
    for (std::string& word : split_options(entry)) {
      if (word == "-I") {
        folder_follows = true;
      } else if (folder_follows || word.starts_with("-I")) {
        std::erase(word, '"');
        includes.folders.push_back(files.home() / word.substr(folder_follows ? 0 : 2));
        folder_follows = false;
      } else if (m_language == Language::opencl && word.starts_with("-std=c++")) {
        notes.push_back(entry.place().locate(word + " is no OpenCL option, so it is dropped"));
      } else {
        m_options.push_back(std::move(word));
      }
    }
  }
  if (folder_follows) {
    options->fail("-I needs a folder after it");
  }
}

std::set<std::size_t> Kernel::parameters_seen(std::span<const Parameter> parameters,
                                              const Geometry& geometry) const {
  std::set<std::size_t> seen;
  if (needs_extent(group_size_prefix)) {
    seen.merge(geometry.parameters_of_group_size());
  }
  if (needs_extent(groups_prefix)) {
    seen.merge(geometry.parameters_of_groups());
  }
  // A string value is code too, and may name another parameter.
  Words in_values;
  bool values_paste = false;
  for (const Parameter& parameter : parameters) {
    for (const Value& value : parameter.values) {
      if (const auto* text = std::get_if<std::string>(&value)) {
        values_paste = values_paste || text->find("##") != std::string::npos;
        in_values.merge(words_in(*text));
      }
    }
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string& name = parameters[i].name;
    if (values_paste || may_mention(name) || in_values.contains(name)) {
      seen.insert(i);
    }
  }
  return seen;
}

Words Kernel::words_used(std::span<const Parameter> parameters) const {
  Words names = words_in(m_name);
  for (const Parameter& parameter : parameters) {
    if (names.contains(parameter.name)) {
      for (const Value& value : parameter.values) {
        names.merge(words_in(to_text(value)));
      }
    }
  }
  return words_reached(m_source.text, names);
}

Program Kernel::program(const Configuration& configuration, const Geometry& geometry,
                        std::span<const Value> launched) const {
  std::string macros = needs("kernel_tuner") ? "#define kernel_tuner 1\n" : "";
  if (needs_extent(group_size_prefix)) {
    macros += define_extent(group_size_prefix, geometry.group_size(launched));
  }
  if (needs_extent(groups_prefix)) {
    macros += define_extent(groups_prefix, geometry.groups(launched));
  }
  if (m_language == Language::opencl) {
    return {.source = macros + m_source.text, .options = m_options};
  }
  return {.source = macros + apply_unroll_factors(m_source.text, configuration),
          .options = m_options,
          .names = {name(configuration)}};
}

std::string Kernel::name(const Configuration& configuration) const {
  std::string name;
  for (std::string_view rest = m_name; !rest.empty();) {
    const std::string_view piece = rest.substr(0, std::max(leading_word(rest).size(), 1UL));
    name += m_parameters.contains(piece) ? macro_text(configuration[piece]) : std::string(piece);
    rest.remove_prefix(piece.size());
  }
  return name;
}

std::vector<std::string> Kernel::standalone_options() const {
  std::vector<std::string> options = m_options;
  if (needs("kernel_tuner")) {
    options.emplace_back("-Dkernel_tuner=1");
  }
  return options;
}

bool Kernel::may_mention(std::string_view word) const {
  return m_source.words.contains(word) || m_source.may_use_other_words;
}

Identity Kernel::identity() const {
  return {{"kernel source",
           digest((m_language == Language::cuda ? "CUDA\n" : "OpenCL\n") + m_source.text)},
          {"kernel name", digest(m_name)},
          {"compiler options", digest(fmt::format("{}", fmt::join(m_options, " ")))}};
}

bool Kernel::needs(const std::string& macro) const {
  return m_source.words.contains(macro) && !m_parameters.contains(macro);
}

bool Kernel::needs_extent(const std::string& prefix) const {
  return needs(prefix + 'x') || needs(prefix + 'y') || needs(prefix + 'z');
}

std::string Kernel::define_extent(const std::string& prefix, const Extent& extent) const {
  std::string macros;
  for (const auto& [axis, size] : {std::pair('x', extent.x), {'y', extent.y}, {'z', extent.z}}) {
    if (needs(prefix + axis)) {
      macros += fmt::format("#define {}{} {}\n", prefix, axis, size);
    }
  }
  return macros;
}

}  // namespace portune::t1
