#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/support/descriptor.hpp"

namespace portune::store {

/// The writer's hold on a run's journal, whose lock keeps other writers out. Bytes are never
/// changed or cut once written, so readers need no lock.
class JournalFile {
 public:
  /// Creates an empty file if there is none, and leaves an existing one as it is. Throws
  /// InputError if another writer holds it.
  explicit JournalFile(const std::filesystem::path& run_file);
  JournalFile(const JournalFile&) = delete;
  JournalFile& operator=(const JournalFile&) = delete;
  /// Removes the file if it is still empty.
  ~JournalFile();

  [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
  [[nodiscard]] bool is_open() const { return m_file.is_open(); }
  /// False on a file system that has no locks.
  [[nodiscard]] bool is_locked() const { return m_locked; }

  /// Replaces the journal with one that has no records, without letting go of the lock.
  void restart(const std::string& snapshot_id);
  /// Durable on return; only for a restarted journal. After a failure, the next call must begin
  /// with the same bytes.
  void append(std::string_view bytes);
  void remove();

 private:
  void lock(const Descriptor& file);

  std::filesystem::path m_run_file;
  std::filesystem::path m_path;
  Descriptor m_file;
  std::uint64_t m_size = 0;
  bool m_locked = false;
};

}  // namespace portune::store
