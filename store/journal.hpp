// The format of a journal: a header that names a snapshot, then the records made since that one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "core/results/run.hpp"

namespace portune::store {

/// Raise it with any new kind of record or change to one's members, and go on reading the older
/// ones.
inline constexpr std::uint32_t journal_version = 1;

[[nodiscard]] std::filesystem::path journal_path(const std::filesystem::path& run_file);

[[nodiscard]] std::string journal_header(const std::string& snapshot_id);

/// Appends `payload` after its length and checksums.
void append_frame(std::string& journal, std::string_view payload);

void append_record(std::string& journal, const Record& record);

/// Reads a journal as far as it reached on construction, so a live writer cannot keep it going.
/// Throws InputError for another kind of file, a newer version, and damage.
class JournalReader {
 public:
  /// `name` is for errors.
  JournalReader(std::istream& stream, std::string name);

  /// The snapshot that the journal continues. Empty if it ends within its header.
  [[nodiscard]] const std::string& snapshot_id() const { return m_snapshot_id; }
  /// The bytes not read yet. After `replay`, they are a torn tail.
  [[nodiscard]] std::uint64_t bytes_left() const { return m_size - m_offset; }

  /// Adds every whole record to `run`.
  void replay(Run& run);

 private:
  void read_header();
  /// The next frame's contents, or nothing at the end or at a torn tail.
  [[nodiscard]] std::optional<std::string_view> next_frame();
  /// A bad frame is a torn tail only if no frame follows it in the `count` bytes that are unread.
  void require_no_frame_in(std::uint64_t count);
  [[nodiscard]] std::string_view read(std::uint64_t count);
  [[noreturn]] void throw_damaged(std::uint64_t offset, std::string_view cause) const;

  std::istream& m_stream;
  std::string m_name;
  std::uint64_t m_size = 0;
  /// The end of what was found whole.
  std::uint64_t m_offset = 0;
  std::string m_buffer;
  std::string m_snapshot_id;
};

}  // namespace portune::store
