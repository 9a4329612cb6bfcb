#include <fcntl.h>
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/json_text.hpp"
#include "core/error.hpp"
#include "core/t1/starter/starter.hpp"
#include "store/files.hpp"

namespace portune::cli {
namespace {

void create_new_file(const std::filesystem::path& path, std::string_view contents) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.is_open()) {
    if (errno == EEXIST) {
      throw InputError(path.string() + " exists already; name another file with -o");
    }
    store::throw_file_error("create", path);
  }
  store::write_at(file, 0, contents, path);
}

/// As it must be typed.
std::string for_shell(std::string word) {
  if (word.find_first_of(" \t\n!\"#$&'()*;<>?[\\]^`{|}~") == std::string::npos) {
    return word;
  }
  boost::replace_all(word, "'", R"('\'')");
  return "'" + word + "'";
}

class Init final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "init",
            .summary = "Write a first problem file for a kernel, from its signature and its macros",
            .example = "portune init blur.cl && portune tune blur.json"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("KERNEL", m_file, "An OpenCL .cl or a CUDA .cu file");
    arguments.option("--kernel", "NAME", m_kernel, "Which kernel, if the file has several");
    declare_output(arguments, "PROBLEM.json", m_output,
                   "a file that does not exist yet; default: beside KERNEL, ending in .json");
    declare_json(arguments, m_json);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const std::filesystem::path output =
        m_output.value_or(std::filesystem::path(m_file).replace_extension(".json"));
    if (output.extension() != ".json") {
      throw InputError(output.string() + ": a problem file's name must end in .json");
    }
    const t1::starter::Starter starter =
        t1::starter::starter_for(m_file, m_kernel, output.parent_path());
    create_new_file(output, starter.json);
    if (m_json) {
      fmt::print("{}\n", json_text({{"path", output.string()}, {"advice", starter.advice}}));
      return Exit::done;
    }
    fmt::print("Wrote {}. These are guesses, so look at them:\n", output.string());
    for (const std::string& advice : starter.advice) {
      fmt::print("  {}\n", advice);
    }
    fmt::print("Then run: portune tune {}\n", for_shell(output));
    return Exit::done;
  }

 private:
  std::string m_file;
  std::optional<std::string> m_kernel;
  std::optional<std::string> m_output;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> init_command() { return std::make_unique<Init>(); }

}  // namespace portune::cli
