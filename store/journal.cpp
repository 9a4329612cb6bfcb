#include "store/journal.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <istream>
#include <utility>

#include "core/error.hpp"
#include "core/support/wire.hpp"
#include "store/formats.hpp"

namespace portune::store {
namespace {

constexpr std::string_view magic = "portune journal\n";

/// What comes before each payload. It has a checksum of its own, or a damaged length would look
/// like a torn tail.
struct Frame {
  std::uint64_t length = 0;
  std::uint32_t payload_checksum = 0;
  std::uint32_t own_checksum = 0;

  static constexpr std::size_t size = 16;
  static constexpr std::size_t checked_size = 12;

  static auto fields(auto& self) {
    return std::tie(self.length, self.payload_checksum, self.own_checksum);
  }
};

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// The frame that `bytes` begin with, if it is intact.
std::optional<Frame> frame_in(std::string_view bytes) {
  const auto frame = wire::decode<Frame>(bytes.substr(0, Frame::size));
  return frame.own_checksum == checksum(bytes.substr(0, Frame::checked_size)) ? std::optional(frame)
                                                                              : std::nullopt;
}

}  // namespace

std::filesystem::path journal_path(const std::filesystem::path& run_file) {
  return run_file.string() + ".journal";
}

std::string journal_header(const std::string& snapshot_id) {
  std::string header = std::string(magic) + wire::encode(journal_version);
  append_frame(header, snapshot_id);
  return header;
}

void append_frame(std::string& journal, std::string_view payload) {
  const std::size_t start = journal.size();
  wire::Writer writer(journal);
  writer.put(std::uint64_t{payload.size()});
  writer.put(checksum(payload));
  writer.put(checksum(std::string_view(journal).substr(start)));
  journal += payload;
}

void append_record(std::string& journal, const Record& record) {
  append_frame(journal, wire::encode(record));
}

JournalReader::JournalReader(std::istream& stream, std::string name)
    : m_stream(stream),
      m_name(std::move(name)),
      m_size(static_cast<std::uint64_t>(stream.seekg(0, std::ios::end).tellg())) {
  m_stream.seekg(0);
  read_header();
}

void JournalReader::read_header() {
  constexpr std::uint64_t prefix_size = magic.size() + sizeof journal_version;
  const std::string_view prefix = read(std::min(m_size, prefix_size));
  if (!magic.starts_with(prefix.substr(0, magic.size()))) {
    throw InputError(fmt::format("{} is not a portune journal; move it away", m_name));
  }
  m_offset = prefix.size();
  if (prefix.size() < prefix_size) {
    return;
  }
  const auto version = wire::decode<std::uint32_t>(prefix.substr(magic.size()));
  require_known_version(m_name, "journal format", version, journal_version);
  if (version == 0) {
    throw_damaged(magic.size(), "there is no version 0");
  }
  m_snapshot_id = next_frame().value_or("");
  if (m_snapshot_id.empty()) {
    m_offset = m_size;
  }
}

void JournalReader::replay(Run& run) {
  for (std::uint64_t start = m_offset; const auto payload = next_frame(); start = m_offset) {
    try {
      run.add(wire::decode<Record>(*payload));
    } catch (const wire::Malformed& error) {
      throw_damaged(start, error.what());
    } catch (const InputError& error) {
      throw_damaged(start, error.what());
    }
  }
}

std::optional<std::string_view> JournalReader::next_frame() {
  if (bytes_left() < Frame::size) {
    return std::nullopt;
  }
  const std::uint64_t room = bytes_left() - Frame::size;
  const std::optional<Frame> frame = frame_in(read(Frame::size));
  if (!frame) {
    require_no_frame_in(room);
    return std::nullopt;
  }
  if (frame->length > room) {
    return std::nullopt;
  }
  const std::string_view payload = read(frame->length);
  if (checksum(payload) != frame->payload_checksum) {
    require_no_frame_in(room - frame->length);
    return std::nullopt;
  }
  m_offset += Frame::size + frame->length;
  return payload;
}

void JournalReader::require_no_frame_in(std::uint64_t count) {
  for (std::string_view rest = read(count); rest.size() >= Frame::size; rest.remove_prefix(1)) {
    if (frame_in(rest)) {
      throw_damaged(m_offset, "a checksum does not match");
    }
  }
}

std::string_view JournalReader::read(std::uint64_t count) {
  m_buffer.resize(count);
  if (!m_stream.read(m_buffer.data(), static_cast<std::streamsize>(count))) {
    throw SystemError(fmt::format("cannot read {} at byte {}", m_name, m_offset));
  }
  return m_buffer;
}

void JournalReader::throw_damaged(std::uint64_t offset, std::string_view cause) const {
  throw InputError(
      fmt::format("{0} is damaged at byte {1}: {2}. To go on with the results before that byte, "
                  "keep a copy and cut the file to {1} bytes",
                  m_name, offset, cause));
}

}  // namespace portune::store
