#include "cli/output/output_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/output/messages.hpp"
#include "cli/output/output_file.hpp"
#include "core/arrays/npy.hpp"
#include "core/arrays/pgm.hpp"
#include "core/error.hpp"

namespace portune::cli {

OutputFolder::OutputFolder(Options options) : m_options(std::move(options)) {
  if (m_options.format == "pgm" && m_options.shape.value_or(ArrayShape()).size() != 2) {
    throw InputError("--outputs-as pgm is for two-dimensional stencils; use npy");
  }
  make_output_folder(m_options.folder, "--outputs");
}

void OutputFolder::name_files(const worker::Outline& outline) {
  m_buffers = outline.buffers;
  for (const BufferId id : outline.outputs) {
    std::string name = m_buffers[id].name;
    if (name.find('/') != std::string::npos ||
        std::ranges::count(m_buffers, name, &Buffer::name) > 1) {
      name = fmt::format("buffer{}", id);
    }
    m_files.push_back({id, m_options.folder / (name + '.' + m_options.format)});
    check_output(m_files.back().path, m_options.inputs, "--outputs");
  }
}

std::vector<OutputFile> OutputFolder::write(std::span<const std::string> contents) const {
  for (const OutputFile& file : m_files) {
    write_file(file, contents[file.buffer]);
  }
  return m_files;
}

void OutputFolder::write_file(const OutputFile& file, const std::string& contents) const {
  const Buffer& buffer = m_buffers[file.buffer];
  const ArrayShape shape =
      m_options.shape.value_or(ArrayShape{static_cast<std::int64_t>(buffer.length)});
  const auto document = [&](const Write& put) {
    if (m_options.format == "pgm") {
      const Picture picture = pgm_of(array_of(buffer.type, shape, contents));
      if (picture.altered > 0) {
        print_note(fmt::format("{}: {} of {} pixels were rounded or clamped; npy keeps them",
                               file.path, picture.altered, buffer.length));
      }
      put(picture.contents);
      return;
    }
    if (m_options.format == "npy") {
      put(npy_header(buffer.type, shape));
    }
    put(contents);
  };
  write_output(file.path, m_options.inputs, document, "--outputs");
}

}  // namespace portune::cli
