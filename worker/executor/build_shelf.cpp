#include "worker/executor/build_shelf.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <set>
#include <system_error>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/file_io.hpp"
#include "worker/executor/builder.hpp"

namespace portune::worker {

BuildShelf::BuildShelf(const std::filesystem::path& scratch, const Device& device)
    : m_folder(scratch / ("builds-" + digest(wire::encode(device.info().device_class)))),
      m_device(device) {
  std::filesystem::create_directories(m_folder);
}

std::string BuildShelf::label_for(std::span<const Program> programs,
                                  std::span<const Launch> launches) const {
  std::string text;
  for (const Program& program : programs) {
    text += digest_of(program);
  }
  if (m_device.info().compiles_at_launch) {
    std::set<std::string> versions;
    for (const Launch& launch : launches) {
      const Launch stand_in = m_device.stand_in_for(launch);
      versions.insert(wire::encode(Grid{stand_in.groups, stand_in.group_size}) +
                      fmt::format("{} {}", stand_in.program, stand_in.kernel));
    }
    text += wire::encode(std::vector(versions.begin(), versions.end()));
  }
  return digest(text);
}

std::optional<reply::Built> BuildShelf::find(const std::string& label) const {
  if (!std::filesystem::exists(m_folder / label)) {
    return std::nullopt;
  }
  return wire::decode<reply::Built>(read_file(m_folder / label));
}

void BuildShelf::keep(const std::string& label, const reply::Built& built) const {
  // Renamed, so that no other compiler finds half of it.
  const std::filesystem::path draft = m_folder / fmt::format("draft-{}", getpid());
  std::error_code ignored;
  try {
    write_file(draft, wire::encode(built));
    std::filesystem::rename(draft, m_folder / label, ignored);
  } catch (const SystemError&) {
    std::filesystem::remove(draft, ignored);
  }
}

}  // namespace portune::worker
