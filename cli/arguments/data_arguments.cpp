#include "cli/arguments/data_arguments.hpp"

#include <fmt/core.h>

namespace portune::cli {

void declare_selection(Arguments& arguments, analysis::Selection& selection) {
  arguments.option("--problem", "NAME", selection.problem,
                   "Only this problem; a part of its name will do");
  arguments.option("--device", "NAME", selection.device,
                   "Only this class of device; a part of its name will do");
}

store::DataFile load_data(const std::string& path, const store::FallbackNames& names,
                          store::LeadingColumns leading) {
  store::DataFile file = store::read_data_file(path, names, leading);
  for (const std::string& note : file.notes) {
    fmt::print(stderr, "note: {}: {}\n", path, note);
  }
  return file;
}

}  // namespace portune::cli
