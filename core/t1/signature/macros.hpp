// C's macros, of which some may or may not be defined.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/t1/signature/tokens.hpp"
#include "portune/workload.hpp"

namespace portune::t1::signature {

/// Nothing where only the compiler can tell.
using Truth = std::optional<bool>;

/// Whether a compiler or its headers might define a macro of this name.
[[nodiscard]] bool may_be_predefined(std::string_view name);

struct Macro {
  /// Absent for a macro without parentheses.
  std::optional<std::vector<std::string>> parameters;
  bool is_variadic = false;
  Tokens body;
};

class Macros {
 public:
  explicit Macros(Language language);

  /// `operand` is what follows `#define`.
  void define(std::string_view operand);
  void undefine(std::string_view name);
  /// From now on the name stands for one uncertain token, and may or may not be defined.
  void doubt(std::string_view name);

  [[nodiscard]] Truth is_defined(std::string_view name) const;
  [[nodiscard]] const Macro* find(std::string_view name) const;

 private:
  struct Entry {
    Truth is_defined;
    Macro macro;
  };

  std::map<std::string, Entry, std::less<>> m_entries;
};

/// Hands out tokens with their macros replaced. Throws Unreadable.
class Expansion {
 public:
  Expansion(const Macros& macros, TokenSpan tokens);

  [[nodiscard]] std::optional<Token> next();
  [[nodiscard]] std::optional<Token> next_unexpanded();
  [[nodiscard]] Tokens rest();

 private:
  struct Replacement {
    std::string macro;
    /// How many tokens were pending before it.
    std::size_t floor = 0;
  };

  [[nodiscard]] std::vector<Tokens> take_arguments(const Macro& macro);
  [[nodiscard]] Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments);
  [[nodiscard]] Tokens expanded(TokenSpan argument);
  void spend(std::size_t tokens);

  const Macros& m_macros;
  /// The last comes first.
  Tokens m_pending;
  std::vector<Replacement> m_under_way;
  /// Macros can grow exponentially, and nest without end.
  std::size_t m_spent = 0;
  int m_depth = 0;
};

}  // namespace portune::t1::signature
