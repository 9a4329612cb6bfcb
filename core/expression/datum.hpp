// Values while an expression is being evaluated, and the memory behind them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "portune/configuration.hpp"

namespace portune::expression {

/// Integers come first, then the other number, and sequences last. It fills a word because a Datum
/// is copied in words, and reading one that was written in parts stalls the processor.
enum class Type : std::uint64_t { boolean, integer, real, text, list, tuple, range };

/// As Python names it.
[[nodiscard]] std::string_view name_of(Type type);

struct Sequence;

/// Two words that travel in registers. Strings and sequences are borrowed, usually from a Heap.
class Datum {
 public:
  Datum() = default;
  explicit Datum(bool flag) : m_type(Type::boolean), m_integer(flag ? 1 : 0) {}
  explicit Datum(std::int64_t integer) : m_integer(integer) {}
  explicit Datum(double real) : m_type(Type::real), m_real(real) {}
  explicit Datum(const std::string& text) : m_type(Type::text), m_text(&text) {}
  explicit Datum(std::string&&) = delete;
  Datum(Type type, const Sequence& sequence) : m_type(type), m_sequence(&sequence) {}

  [[nodiscard]] static Datum borrow(const Value& value) {
    return std::visit([](const auto& held) { return Datum(held); }, value);
  }

  [[nodiscard]] Type type() const { return m_type; }
  /// A bool is an integer too.
  [[nodiscard]] bool is_integer() const { return m_type <= Type::integer; }
  [[nodiscard]] bool is_number() const { return m_type <= Type::real; }
  [[nodiscard]] bool is_text() const { return m_type == Type::text; }
  [[nodiscard]] bool is_sequence() const { return m_type >= Type::list; }

  // Each of these requires a datum of its kind; `real` takes any number.
  [[nodiscard]] std::int64_t integer() const { return m_integer; }
  [[nodiscard]] double real() const {
    return is_integer() ? static_cast<double>(m_integer) : m_real;
  }
  [[nodiscard]] const std::string& text() const { return *m_text; }
  [[nodiscard]] const Sequence& sequence() const { return *m_sequence; }

  [[nodiscard]] bool is_true() const { return is_integer() ? m_integer != 0 : !is_empty(); }
  /// Fails for a sequence.
  [[nodiscard]] Value to_value() const;

 private:
  [[nodiscard]] bool is_empty() const;

  Type m_type = Type::integer;
  union {
    std::int64_t m_integer = 0;
    double m_real;
    const std::string* m_text;
    const Sequence* m_sequence;
  };
};

struct Sequence {
  std::vector<Datum> items;
  std::size_t nesting = 1;
};

/// Owns the strings and sequences of one evaluation, and holds it to the limits.
class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap() = default;

  void spend(std::size_t steps);
  [[nodiscard]] std::size_t steps_spent() const { return m_steps; }

  /// To be called before building anything whose length comes from the input.
  static void check_length(std::uint64_t length);

  [[nodiscard]] Datum store(std::string text);
  [[nodiscard]] Datum store(Type type, std::vector<Datum> items);
  [[nodiscard]] Datum store_copy(const Value& value);

  /// What a loop over `iterable` sees. Pays for that loop.
  [[nodiscard]] std::span<const Datum> iterate(Datum iterable);

 private:
  std::forward_list<std::string> m_texts;
  std::forward_list<Sequence> m_sequences;
  std::size_t m_steps = 0;
};

}  // namespace portune::expression
