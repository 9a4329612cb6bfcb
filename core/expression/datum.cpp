#include "core/expression/datum.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "core/expression/fault.hpp"
#include "core/expression/limits.hpp"

namespace portune::expression {
namespace {

constexpr std::size_t steps_to_allocate(std::size_t bytes) {
  constexpr std::size_t overhead_bytes = 80;
  return (bytes + overhead_bytes) / 2;
}

}  // namespace

std::string_view name_of(Type type) {
  constexpr std::array names{"bool", "int", "float", "str", "list", "tuple", "range"};
  return names.at(static_cast<std::size_t>(type));
}

bool Datum::is_empty() const {
  if (is_number()) {
    return real() == 0;
  }
  return is_text() ? text().empty() : sequence().items.empty();
}

Value Datum::to_value() const {
  switch (m_type) {
    case Type::boolean:
      return m_integer != 0;
    case Type::integer:
      return m_integer;
    case Type::real:
      return m_real;
    case Type::text:
      return text();
    default:
      fail(fmt::format("expected a single value, not a {}", name_of(m_type)));
  }
}

void Heap::spend(std::size_t steps) {
  m_steps += steps;
  if (m_steps > max_steps) {
    fail(fmt::format("the evaluation exceeds the limit of {} steps", max_steps));
  }
}

void Heap::check_length(std::uint64_t length) {
  if (length > max_length) {
    fail(fmt::format("a length of {} exceeds the limit of {}", length, max_length));
  }
}

Datum Heap::store(std::string text) {
  check_length(text.size());
  spend(steps_to_allocate(text.size()));
  return Datum(m_texts.emplace_front(std::move(text)));
}

Datum Heap::store(Type type, std::vector<Datum> items) {
  check_length(items.size());
  spend(steps_to_allocate(items.capacity() * sizeof(Datum)));
  std::size_t nesting = 1;
  for (const Datum& item : items) {
    if (item.is_sequence()) {
      nesting = std::max(nesting, item.sequence().nesting + 1);
    }
  }
  if (nesting > max_nesting) {
    fail(fmt::format("lists are nested past the limit of {} levels", max_nesting));
  }
  m_sequences.push_front({std::move(items), nesting});
  return {type, m_sequences.front()};
}

Datum Heap::store_copy(const Value& value) {
  const Datum datum = Datum::borrow(value);
  return datum.is_text() ? store(datum.text()) : datum;
}

std::span<const Datum> Heap::iterate(Datum iterable) {
  if (iterable.is_text()) {
    std::vector<Datum> letters;
    for (const char letter : iterable.text()) {
      letters.push_back(store(std::string(1, letter)));
    }
    iterable = store(Type::list, std::move(letters));
  }
  if (!iterable.is_sequence()) {
    fail(fmt::format("expected a list, not {}", name_of(iterable.type())));
  }
  spend(iterable.sequence().items.size());
  return iterable.sequence().items;
}

}  // namespace portune::expression
