// Writes small T1 problems to disk and loads them.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/t1/t1.hpp"
#include "core/workload/element.hpp"
#include "tests/support/files.hpp"

namespace portune::testing {

/// The parts of a T1 file, as JSON text. `top` and `specification` hold further members, each
/// followed by a comma.
struct T1Text {
  std::string top;
  std::string parameters = R"({"Name": "p", "Type": "int", "Values": "[2, 4]"})";
  std::string conditions;
  std::string language = "OpenCL";
  std::string kernel_name = "k";
  std::string specification;
  std::string geometry = R"("GlobalSize": {"X": 64}, "LocalSize": {"X": "p"})";
  std::string arguments;
  std::string references;

  [[nodiscard]] std::string json() const {
    return fmt::format(R"({{{}
      "ConfigurationSpace": {{"TuningParameters": [{}], "Conditions": [{}]}},
      "KernelSpecification": {{"Language": "{}", "KernelName": "{}", "KernelFile": "k.cl", {} {},
                              "Arguments": [{}], "ReferenceArguments": [{}]}}}})",
                       top, parameters, conditions, language, kernel_name, specification, geometry,
                       arguments, references);
  }
};

/// An entry of `Arguments`; `rest` holds its other members.
inline std::string vector_of(std::string_view type, std::string_view rest,
                             std::string_view name = "v") {
  return fmt::format(R"({{"Name": "{}", "MemoryType": "Vector", "Type": "{}", {}}})", name, type,
                     rest);
}

class T1Fixture : public ::testing::Test {
 protected:
  /// With no signature to be held to, a test may declare any arguments.
  T1Fixture() { folder.write("k.cl", "kernel void k(...) {}\n"); }

  const ProblemDescription& load_file(const std::filesystem::path& path,
                                      const std::vector<std::string>& sizes = {}) {
    bundle = t1::gather(path, sizes);
    problem = t1::load(bundle);
    return problem.description;
  }

  const ProblemDescription& load(const T1Text& text, const std::vector<std::string>& sizes = {}) {
    return load_file(folder.write("problem.json", text.json()), sizes);
  }

  /// Why the file is refused.
  std::string error_in_file(const std::string& json) {
    try {
      load_file(folder.write("problem.json", json));
    } catch (const InputError& error) {
      return error.what();
    }
    return "it was accepted";
  }

  std::string error_of(const T1Text& text) { return error_in_file(text.json()); }

  [[nodiscard]] Configuration with(const Values& values) const {
    return {problem.description.space.parameters, values};
  }

  TemporaryFolder folder;
  ProblemBundle bundle;
  Problem problem;
};

}  // namespace portune::testing
