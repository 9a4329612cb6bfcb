// Random statements that always end.
#pragma once

#include "tests/stencil/random/term_maker.hpp"

namespace portune::testing::model {

class CodeMaker {
 public:
  CodeMaker(Dice& dice, const Repertoire& repertoire)
      : m_dice(dice), m_repertoire(repertoire), m_terms(dice, repertoire) {}

  /// Addresses count from 0.
  [[nodiscard]] Name new_name(const std::string& stem, ElementType type, std::int64_t length = 1);
  [[nodiscard]] std::size_t name_count() const { return m_names; }

  /// It takes coordinates and a value.
  [[nodiscard]] Helper helper(const Name& image, const std::vector<Helper>& earlier);
  [[nodiscard]] Code body(Scope scope, const std::vector<Name>& outputs);

 private:
  struct Nesting {
    int depth = 0;
    bool in_loop = false;
  };

  /// Adds what it declares to `scope`.
  [[nodiscard]] Code local(Scope& scope, bool is_array);
  [[nodiscard]] Code block(Scope scope, Nesting nesting);
  [[nodiscard]] Code statement(Scope& scope, Nesting nesting);
  [[nodiscard]] Code update(const Target& target, const Scope& scope);
  [[nodiscard]] Code counted_loop(Scope scope, Nesting nesting);
  [[nodiscard]] Code open_loop(const Scope& scope, Nesting nesting);
  [[nodiscard]] Code cases(const Scope& scope, Nesting nesting);
  /// Depends on all of the scope's own variables, so that no statement is dead.
  [[nodiscard]] Term result(ElementType type, const Scope& scope);

  Dice& m_dice;
  const Repertoire& m_repertoire;
  TermMaker m_terms;
  std::size_t m_names = 0;
};

}  // namespace portune::testing::model
