// What `import` prints. docs/importing.md describes the JSON.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "store/data.hpp"

namespace portune::cli {

struct ImportedFile {
  std::string path;
  store::DataFile file;
  std::size_t new_results = 0;
  std::size_t new_counts = 0;
  std::size_t new_splits = 0;
};

void print_import(std::span<const ImportedFile> inputs, const std::string& output,
                  const Run& merged);
void print_import_json(std::span<const ImportedFile> inputs, const std::string& output,
                       const Run& merged);
/// Says what became of the new problems that met another of their name.
void note_namesakes(const Run& merged, std::size_t old_problem_count);

}  // namespace portune::cli
