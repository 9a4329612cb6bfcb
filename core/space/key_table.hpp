#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace portune::space {

/// Numbers keys of one length in the order in which they are first seen. It keeps them in one
/// array, in a third of the memory that a map with a vector for each key would take.
class KeyTable {
 public:
  using Key = std::span<const std::int64_t>;

  /// The key's number, and whether the key is new.
  [[nodiscard]] std::pair<std::uint32_t, bool> insert(Key key);

  [[nodiscard]] static std::size_t bytes_for(Key key) {
    return key.size_bytes() + 4 * sizeof(std::uint32_t);
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  [[nodiscard]] std::uint32_t& slot_for(Key key);
  void grow(std::size_t key_size);

  std::uint32_t m_count = 0;
  std::vector<std::int64_t> m_words;
  /// Open addressing. The size is a power of two, and at least half are vacant.
  std::vector<std::uint32_t> m_slots = std::vector<std::uint32_t>(2, vacant);
};

}  // namespace portune::space
