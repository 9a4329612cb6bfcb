#include "worker/executor/build_shelf.hpp"

#include <fmt/core.h>

#include <set>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "worker/executor/builder.hpp"

namespace portune::worker {

std::string shelf_label(std::span<const Program> programs, std::span<const Launch> stand_ins) {
  std::string text;
  for (const Program& program : programs) {
    text += digest_of(program);
  }
  std::set<std::string> versions;
  for (const Launch& launch : stand_ins) {
    versions.insert(wire::encode(Grid{launch.groups, launch.group_size}) +
                    fmt::format("{} {}", launch.program, launch.kernel));
  }
  return digest(text + wire::encode(std::vector(versions.begin(), versions.end())));
}

BuildShelf::BuildShelf(const std::filesystem::path& scratch, const DeviceClass& device_class)
    : m_folder(scratch / ("builds-" + digest(wire::encode(device_class)))) {}

std::optional<reply::Built> BuildShelf::find(const std::string& label) const {
  if (!std::filesystem::exists(m_folder / label)) {
    return std::nullopt;
  }
  return wire::decode<reply::Built>(read_file(m_folder / label));
}

void BuildShelf::keep(const std::string& label, const reply::Built& built) const {
  try {
    publish_file(m_folder / label, wire::encode(built));
  } catch (const SystemError&) {
    // It is then built again at the next size.
  }
}

}  // namespace portune::worker
