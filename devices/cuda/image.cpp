#include "devices/cuda/image.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

#include "core/support/text.hpp"
#include "devices/build_log.hpp"

namespace portune::devices::cuda {
namespace {

using Words = std::vector<std::string_view>;

Words words_of(std::string_view line) {
  Words words = split(line.substr(line.starts_with('\t') ? 1 : 0), ' ');
  std::erase(words, "");
  return words;
}

/// The name that a declaration's word begins with, as in "table[64];".
std::string identifier(std::string_view word) {
  return std::string(word.substr(0, word.find_first_of("([;,")));
}

/// The words of `.param .u64 .ptr .align 1 name,` or `.param .align 8 .b8 name[16]`.
std::uint64_t parameter_bytes(const Words& words) {
  std::uint64_t bits = 0;
  for (const std::string_view word : words) {
    if (word.starts_with('.')) {
      bits = std::max(bits, parse_number<std::uint64_t>(word.substr(2)).value_or(0));
    }
  }
  const Words pieces = split(words.back().substr(0, words.back().find(']')), '[');
  return bits / 8 * parse_number<std::uint64_t>(pieces.back()).value_or(1);
}

/// The symbol that a line declares, if that is a variable which the host can fill.
std::optional<std::string> variable_in(const Words& words) {
  const auto space =
      std::ranges::find_first_of(words, std::array<std::string_view, 2>{".const", ".global"});
  const auto name = std::find_if(space, words.end(), [](std::string_view word) {
    return !word.starts_with('.') && !parse_number<int>(word);
  });
  return name != words.end() ? std::optional(identifier(*name)) : std::nullopt;
}

std::string source_name(const std::string& symbol) {
  // A name such as "f" would pass for the mangled name of a type.
  std::string name = symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
  boost::erase_all(name, "(anonymous namespace)::");
  if (name.starts_with("_INTERNAL_")) {
    name.erase(0, name.find("::") + 2);
  }
  return name.substr(0, name.find('('));
}

/// Returns the symbols of the variables and the kernels.
std::vector<std::string> read_declarations(std::string_view ptx, Image& image) {
  std::vector<std::string> symbols;
  KernelFacts* open_kernel = nullptr;
  for (const std::string_view line : split(ptx, '\n')) {
    if (open_kernel != nullptr && line.starts_with("\t.param")) {
      open_kernel->parameter_bytes.push_back(parameter_bytes(words_of(line)));
      continue;
    }
    open_kernel = nullptr;
    if (!line.starts_with('.')) {
      continue;
    }
    const Words words = words_of(line);
    if (std::ranges::count(words, ".entry") > 0) {
      open_kernel = &image.kernels[symbols.emplace_back(identifier(words.back()))];
      // A kernel that another one launches is declared before it is defined.
      open_kernel->parameter_bytes.clear();
    } else if (std::optional<std::string> variable = variable_in(words)) {
      symbols.push_back(std::move(*variable));
    }
  }
  return symbols;
}

std::optional<std::int64_t> number_before(std::string_view line, std::string_view unit) {
  const std::size_t end = line.find(unit);
  return end == std::string_view::npos
             ? std::nullopt
             : parse_number<std::int64_t>(split(line.substr(0, end), ' ').back());
}

void read_report(std::string_view log, Image& image) {
  KernelFacts* kernel = nullptr;
  for (const std::string_view line : split(log, '\n')) {
    if (line.starts_with("ptxas info    : Function properties for ")) {
      const auto found = image.kernels.find(std::string(words_of(line).back()));
      kernel = found != image.kernels.end() ? &found->second : nullptr;
    } else if (kernel != nullptr) {
      for (const std::string_view stack : {" bytes stack frame", " bytes cumulative stack size"}) {
        kernel->private_bytes = number_before(line, stack).value_or(kernel->private_bytes);
      }
      if (const std::optional<int> registers = registers_used(line)) {
        kernel->registers = registers;
        kernel->shared_bytes = number_before(line, " bytes smem").value_or(0);
      }
    }
  }
}

}  // namespace

Image read_interface(std::string_view ptx, std::string_view log) {
  Image image;
  std::vector<std::string> overloaded;
  for (const std::string& symbol : read_declarations(ptx, image)) {
    const std::string name = source_name(symbol);
    if (name.find('<') == std::string::npos &&
        image.symbols.try_emplace(name, symbol).first->second != symbol) {
      overloaded.push_back(name);
    }
  }
  for (const std::string& name : overloaded) {
    image.symbols.erase(name);
  }
  read_report(log, image);
  return image;
}

}  // namespace portune::devices::cuda
