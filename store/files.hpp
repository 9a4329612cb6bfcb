// File operations whose outcome survives a kill or a power cut.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "core/support/descriptor.hpp"

namespace portune::store {

/// Throws "cannot <verb> <path>: <what errno says>": an InputError if the path is at fault, and a
/// SystemError otherwise.
[[noreturn]] void throw_file_error(std::string_view verb, const std::filesystem::path& path);

/// Where `path` leads if it is a symbolic link, even one whose target does not exist yet.
[[nodiscard]] std::filesystem::path follow_links(std::filesystem::path path);

/// Whether a regular file is at `path`. Throws InputError if something else is.
[[nodiscard]] bool has_regular_file(const std::filesystem::path& path);

/// `path` names the file in errors.
void write_at(const Descriptor& file, std::uint64_t offset, std::string_view bytes,
              const std::filesystem::path& path);
void sync(const Descriptor& file, const std::filesystem::path& path);

/// A file written beside its target, whose place it takes whole or not at all.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path target);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  [[nodiscard]] const Descriptor& descriptor() const { return m_file; }
  void append(std::string_view bytes);
  /// Makes the contents durable, renames the file and hands it over, still open.
  Descriptor install();

  /// Removes what killed processes left of their replacements for `target`.
  static void clear_abandoned(const std::filesystem::path& target);

 private:
  std::filesystem::path m_target;
  std::filesystem::path m_temporary;
  Descriptor m_file;
  std::uint64_t m_size = 0;
};

/// Makes it durable that `path` was created, renamed or removed.
void sync_name(const std::filesystem::path& path);

}  // namespace portune::store
