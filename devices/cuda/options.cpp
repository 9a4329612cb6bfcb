#include "devices/cuda/options.hpp"

#include <algorithm>
#include <string_view>

#include "core/support/text.hpp"

namespace portune::devices::cuda {
namespace {

/// Whether `name` is one of the blank-separated `names`.
/// nvcc takes their values from the next word, unless they have an `=`.
constexpr std::string_view with_value =
    "-arch --gpu-architecture -code --gpu-code -gencode --generate-code -std --std -maxrregcount "
    "--maxrregcount -Xptxas --ptxas-options -Xcompiler --compiler-options -Xcudafe -ccbin "
    "--compiler-bindir -m --machine -O --optimize -x --x -ftz --ftz -fmad --fmad -prec-div "
    "--prec-div -prec-sqrt --prec-sqrt -diag-suppress --diag-suppress";

constexpr std::string_view for_architecture =
    "-arch --gpu-architecture -code --gpu-code -gencode --generate-code";

/// They concern the host's code, or ask for what NVRTC does anyway.
constexpr std::string_view needless =
    "-Xcompiler --compiler-options -Xcudafe -ccbin --compiler-bindir -m --machine -m64 -O -O0 -O1 "
    "-O2 -O3 --optimize -x --x -g --debug -c --compile -cubin --cubin -ptx --ptx "
    "-expt-relaxed-constexpr --expt-relaxed-constexpr -expt-extended-lambda --expt-extended-lambda "
    "-extended-lambda --extended-lambda -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets";

/// An option may hold several words, as it may in OpenCL. One with quotes is taken whole.
std::vector<std::string_view> words_in(std::span<const std::string> options) {
  std::vector<std::string_view> words;
  for (const std::string& option : options) {
    if (option.find('"') != std::string::npos) {
      words.emplace_back(option);
    } else {
      std::ranges::copy(split(option, ' '), std::back_inserter(words));
    }
  }
  std::erase(words, "");
  return words;
}

/// nvcc takes a list of them, and NVRTC only one at a time.
void add_for_assembler(std::string list, std::vector<std::string>& options) {
  std::erase(list, '"');
  std::ranges::replace(list, ' ', ',');
  for (const std::string_view option : split(list, ',')) {
    if (!option.empty()) {
      options.push_back("--ptxas-options=" + std::string(option));
    }
  }
}

}  // namespace

std::vector<std::string> nvrtc_options(std::span<const std::string> options,
                                       const std::string& target) {
  std::vector<std::string> taken;
  const std::string refined = target + 'a';
  std::string architecture = target;
  const std::vector<std::string_view> words = words_in(options);
  for (auto word = words.begin(); word != words.end(); ++word) {
    std::string option(*word);
    if (is_one_of(option, with_value) && word + 1 != words.end()) {
      option += '=';
      option += *++word;
    }
    const std::string name = option.substr(0, option.find('='));
    if (is_one_of(name, for_architecture)) {
      architecture = option.find(refined) != std::string::npos ? refined : architecture;
    } else if (is_one_of(name, "-std --std") &&
               is_one_of(option.substr(option.find('=') + 1), "c++03 c++11 c++14")) {
      // The toolkit's headers, which also stand in for the host's, refuse anything older.
      taken.emplace_back("--std=c++17");
    } else if (is_one_of(name, "-Xptxas --ptxas-options") && option != name) {
      add_for_assembler(option.substr(name.size() + 1), taken);
    } else if (!is_one_of(name, needless)) {
      taken.push_back(std::move(option));
    }
  }
  taken.insert(taken.begin(), "--gpu-architecture=" + architecture);
  return taken;
}

}  // namespace portune::devices::cuda
