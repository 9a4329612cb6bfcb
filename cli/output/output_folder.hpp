// A job's outputs as files in one folder.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/output/split_output.hpp"
#include "core/arrays/array.hpp"

namespace portune::cli {

class OutputFolder {
 public:
  struct Options {
    std::filesystem::path folder;
    /// The files' extension: "bin", "npy" or "pgm".
    std::string format;
    /// Of every output, if they are a stencil's images. Others are flat.
    std::optional<ArrayShape> shape;
    /// Files that must not be replaced.
    std::vector<std::string> inputs;
  };

  /// Both throw InputError now for what could not be written later.
  explicit OutputFolder(Options options);
  void name_files(const worker::Outline& outline);

  /// `contents` is indexed by BufferId.
  [[nodiscard]] std::vector<OutputFile> write(std::span<const std::string> contents) const;

 private:
  void write_file(const OutputFile& file, const std::string& contents) const;

  Options m_options;
  std::vector<Buffer> m_buffers;
  std::vector<OutputFile> m_files;
};

}  // namespace portune::cli
