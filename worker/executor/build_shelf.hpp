// Finished builds, which all the compilers of a job on one host share across a problem's sizes.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "worker/protocol.hpp"

namespace portune::worker {

/// The same for two configurations, at any sizes, only if the runtime compiles the same for both.
/// `stand_ins` are those of their launches, if it compiles at launch.
[[nodiscard]] std::string shelf_label(std::span<const Program> programs,
                                      std::span<const Launch> stand_ins);

class BuildShelf {
 public:
  BuildShelf(const std::filesystem::path& scratch, const DeviceClass& device_class);

  [[nodiscard]] std::optional<reply::Built> find(const std::string& label) const;
  /// A build that cannot be written, as on a full disk, is just not kept.
  void keep(const std::string& label, const reply::Built& built) const;

 private:
  std::filesystem::path m_folder;
};

}  // namespace portune::worker
