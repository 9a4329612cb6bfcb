// A program that is a shell script, which costs no build and can do anything wrong.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "tests/support/tuning.hpp"

namespace portune::testing {

inline constexpr const char* printed_time = R"j("Time": {"Pattern": "time (\\S+)", "Unit": "us"})j";

/// The script is given the parameter `p`, and then a folder that outlasts it.
class ScriptProblem {
 public:
  /// `keys` are further keys of `Program`.
  ScriptProblem(const std::string& script, int values, const std::string& keys = printed_time)
      : m_tuning(m_folder / "script.json") {
    std::filesystem::create_directory(scratch());
    m_folder.write("run.sh", "#!/bin/sh\n" + script + '\n');
    rewrite(counting_parameter("p", values),
            fmt::format(R"("Files": ["run.sh"], "Run": ["./run.sh", "@{{p}}", "{}"]{}{})",
                        m_folder.path().string(), keys.empty() ? "" : ", ", keys));
  }

  void rewrite(const std::string& parameters, const std::string& program) {
    m_folder.write("script.json", fmt::format(R"({{"Sizes": [{{"Name": "n", "Default": 4}}],
        "ConfigurationSpace": {{"TuningParameters": [{}]}}, "Program": {{{}}}}})",
                                              parameters, program));
  }

  /// With no OpenCL driver to be found.
  [[nodiscard]] Words command(const Words& options = {}, const Words& launcher = {}) const {
    return m_tuning.command(
        Words{"--strategy", "exhaustive"} + options,
        Words{"env", "TMPDIR=" + scratch().string(), "OCL_ICD_VENDORS=" + scratch().string()} +
            launcher);
  }
  [[nodiscard]] Finished tune(const Words& options = {}, const Words& launcher = {}) const {
    return run(command(options, launcher));
  }

  [[nodiscard]] TemporaryFolder& folder() { return m_folder; }
  [[nodiscard]] const Tuning& stored() const { return m_tuning; }
  [[nodiscard]] std::filesystem::path scratch() const { return m_folder / "tmp"; }
  [[nodiscard]] std::ptrdiff_t lines_in(const std::string& file) const {
    return std::ranges::count(read_file(m_folder / file), '\n');
  }

 private:
  TemporaryFolder m_folder;
  Tuning m_tuning;
};

}  // namespace portune::testing
