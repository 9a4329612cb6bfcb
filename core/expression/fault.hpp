#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace portune::expression {

/// Why an expression could not be parsed or evaluated.
class Fault : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    /// The operation has no result for these values, as a division by zero has none.
    undefined,
    /// A wrong type, wrong syntax, an overflow or an exceeded limit.
    invalid,
  };

  Fault(Kind kind, const std::string& cause, std::size_t offset = 0)
      : std::runtime_error(cause), m_kind(kind), m_offset(offset) {}

  [[nodiscard]] Kind kind() const { return m_kind; }
  /// Bytes from the start of the expression's text.
  [[nodiscard]] std::size_t offset() const { return m_offset; }
  void locate(std::size_t offset) { m_offset = offset; }

 private:
  Kind m_kind;
  std::size_t m_offset;
};

[[noreturn]] inline void fail(const std::string& cause, std::size_t offset = 0) {
  throw Fault(Fault::Kind::invalid, cause, offset);
}

[[noreturn]] inline void fail_undefined(const std::string& cause) {
  throw Fault(Fault::Kind::undefined, cause);
}

}  // namespace portune::expression
