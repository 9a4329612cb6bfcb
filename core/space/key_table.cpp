#include "core/space/key_table.hpp"

#include <algorithm>

#include "portune/random.hpp"

namespace portune::space {

std::pair<std::uint32_t, bool> KeyTable::insert(Key key) {
  if (std::size_t{m_count} * 2 >= m_slots.size()) {
    grow(key.size());
  }
  std::uint32_t& slot = slot_for(key);
  if (slot != vacant) {
    return {slot, false};
  }
  m_words.insert(m_words.end(), key.begin(), key.end());
  slot = m_count++;
  return {slot, true};
}

std::uint32_t& KeyTable::slot_for(Key key) {
  constexpr std::uint64_t odd_multiplier = 0x2545F4914F6CDD1DU;
  std::uint64_t hash = 0;
  for (const std::int64_t word : key) {
    hash = hash * odd_multiplier + static_cast<std::uint64_t>(word);
  }
  for (hash = random_bits(0, hash);; ++hash) {
    std::uint32_t& slot = m_slots[hash & (m_slots.size() - 1)];
    if (slot == vacant ||
        std::ranges::equal(key, Key(m_words).subspan(slot * key.size(), key.size()))) {
      return slot;
    }
  }
}

void KeyTable::grow(std::size_t key_size) {
  m_slots.assign(m_slots.size() * 2, vacant);
  for (std::uint32_t number = 0; number < m_count; ++number) {
    slot_for(Key(m_words).subspan(number * key_size, key_size)) = number;
  }
}

}  // namespace portune::space
