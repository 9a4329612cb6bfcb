#include "cli/arguments/problem_arguments.hpp"

#include "cli/commands/commands.hpp"
#include "store/dataset.hpp"

namespace portune::cli {

void declare_problem(Arguments& arguments, worker::ProblemRequest& request, const char* help) {
  request.read_dataset = store::read_dataset;
  arguments.positional("PROBLEM", request.name, help);
  arguments.option("--size", "SIZE", request.sizes, size_help);
  arguments.option("--input", "NAME=PATH", request.inputs,
                   "A file for a workload or stencil to read in place of generated data");
  arguments.option("--arg", "NAME=VALUE", request.arguments,
                   "The value of a workload's or stencil's argument, such as gain=0.2 or w=1,2,1");
}

std::vector<std::string> paths_in(const ProblemBundle& bundle) {
  std::vector<std::string> paths;
  for (const auto* files : {&bundle.files, &bundle.binary_files}) {
    for (const auto& [path, contents] : *files) {
      paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace portune::cli
