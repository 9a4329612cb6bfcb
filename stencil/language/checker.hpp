// From syntax to the typed tree, in one source for each part of the language. It takes away what
// later passes need not know: a pointer becomes an array and an offset, a scalar whose address is
// taken becomes an array of one, and a helper is copied for each choice of images and tables.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stencil/language/builder.hpp"
#include "stencil/language/depth.hpp"
#include "stencil/language/stencil.hpp"
#include "stencil/language/syntax.hpp"
#include "stencil/language/uses.hpp"

namespace portune::stencil {

class Checker {
 public:
  /// Checks the globals, and chooses the stencil among the functions. `stencil` has its source.
  Checker(const syntax::Unit& unit, Stencil& stencil);

  [[nodiscard]] const syntax::Function& entry() const { return *m_entry; }
  [[nodiscard]] bool is_global(const std::string& name) const { return m_globals.contains(name); }
  /// `what` is for the message if it is no constant integer.
  std::int64_t constant_integer(const syntax::Expression& node, std::string_view what);
  /// Refuses a number that differs from what earlier text implied.
  void require_dimensions(int dimensions, Place place);

  /// Fills in the arguments, variables and functions. `types` overrides `Pixel`, by argument.
  void check_entry(const std::map<std::string, ElementType>& types);

 private:
  /// Outermost first. The first is 0 if it is not known.
  using Extents = std::vector<std::int64_t>;

  /// What a name stands for.
  struct Symbol {
    VariableId variable = 0;
    /// If empty while `variable` is an array, the name stands for the element at `offset`.
    Extents extents;
    /// An int32 that says where in the array it begins.
    std::optional<VariableId> offset;
    bool boolean = false;
    bool read_only = false;

    auto operator<=>(const Symbol&) const = default;
  };
  using Scope = std::map<std::string, Symbol>;

  struct Pointer {
    /// Without its `offset`.
    Symbol array;
    Expression offset;
  };

  /// A variable, element, pixel or named constant.
  struct Target {
    Expression expression;
    Symbol symbol;
  };

  /// The function that is being checked.
  struct Frame {
    const syntax::Function* function = nullptr;
    const Uses* uses = nullptr;
    std::vector<Scope> scopes;
    int loops = 0;
    int switches = 0;
    bool returns = false;
  };

  /// What a call passes for one parameter, as far as the copy of the helper depends on it.
  struct Binding {
    /// Of an image or an array. For a local array, `variable` is 0, and the next two tell it.
    std::optional<Symbol> symbol;
    ElementType type = ElementType::int32;
    std::int64_t local_length = 0;
    bool has_offset = false;

    auto operator<=>(const Binding&) const = default;
  };

  struct Instance {
    FunctionId function = 0;
    /// What a call of it adds, against limits::size and limits::depth.
    std::size_t size = 0;
    int depth = 0;
  };

  // checker.cpp
  [[noreturn]] void refuse(Place place, std::string_view cause) const;
  void warn(Place place, std::string_view cause);
  [[nodiscard]] Deeper descend(Place place);
  [[nodiscard]] const Variable& variable(const Symbol& symbol) const;
  VariableId add_variable(Variable variable);
  void name_symbol(const syntax::Declarator& declarator, Symbol symbol);
  [[nodiscard]] const Symbol* find(const std::string& name) const;
  [[nodiscard]] const Symbol& lookup(const syntax::Expression& name) const;
  void choose_entry(const syntax::Unit& unit);

  // check_functions.cpp
  void declare_argument(const syntax::Declarator& declarator, ElementType type);
  Expression call(const syntax::Expression& node, bool needs_result);
  Expression call_library(const syntax::Expression& node);
  Binding pass(const syntax::Declarator& parameter, const Uses& uses,
               const syntax::Expression& node, std::vector<Expression>& operands);
  Instance instantiate(const syntax::Function& helper, const std::vector<Binding>& bindings,
                       Place place);
  void declare_parameter(const syntax::Declarator& declarator, const Binding& binding,
                         Function& function);
  void copy_if_needed(const syntax::Declarator& declarator, Block& body);
  void check_body(Function function);
  void warn_of_unused_helpers();

  // check_declarations.cpp
  void declare(const syntax::Declarator& declarator, Block& block);
  void declare_scalar(const syntax::Declarator& declarator, Block& block);
  void declare_array(const syntax::Declarator& declarator, Block& block);
  void declare_pointer(const syntax::Declarator& declarator, Block& block);
  void define(const syntax::Declarator& declarator, Variable variable, Extents extents,
              std::vector<Expression> values, Block& block);
  void require_object_type(const syntax::Declarator& declarator) const;
  /// For a parameter or a pointer, the first may be anything, which makes it 0.
  Extents extents_of(const syntax::Type& type, Place place, bool lenient);
  [[nodiscard]] std::int64_t length_of(std::span<const std::int64_t> extents, std::int64_t limit,
                                       Place place) const;
  void flatten(const syntax::Expression& list, std::span<const std::int64_t> extents,
               const syntax::Type& type, std::vector<Expression>& values);
  void warn_of_narrow_pixel(const syntax::Type& type, Place place);
  Expression value_as(const syntax::Expression& node, const syntax::Type& type);

  // check_statements.cpp
  void statement(const syntax::Statement& node, Block& block);
  Block scoped(const syntax::Statement& node);
  Loop loop(const syntax::Statement& node);
  /// What is declared before the first case goes into `block`.
  Switch selection(const syntax::Statement& node, Block& block);
  std::optional<std::int64_t> case_label(const syntax::Statement& node, ElementType type);
  void exit(const syntax::Statement& node, Block& block);
  void discard(const syntax::Expression& node, Block& block);

  // check_expressions.cpp
  Expression value(const syntax::Expression& node);
  /// For one whose value nobody uses, which may thus have none.
  Expression effect(const syntax::Expression& node);
  Expression operation(const syntax::Expression& node);
  Expression cast(const syntax::Expression& node);
  Expression size_query(const syntax::Expression& node);
  Expression assignment(const syntax::Expression& node);
  void require_assignable(const Symbol& symbol, Place place) const;

  // check_accesses.cpp
  Expression read(VariableId id, Place place);
  Target target(const syntax::Expression& node);
  Target named_target(const syntax::Expression& node);
  std::optional<Target> pixel(const syntax::Expression& node);
  Target element(Pointer pointer, Place place);
  Expression index(const syntax::Expression& node);
  Symbol image(const syntax::Expression& node, const syntax::Type& type);
  Pointer pointer(const syntax::Expression& node);
  Pointer address(const syntax::Expression& node);
  Pointer named_pointer(const Symbol& symbol, Place place);
  /// For `p++` and `p += n`; gives the offset.
  Pointer move_pointer(const syntax::Expression& node);
  Pointer advanced(Pointer pointer, Expression steps, Operator op = Operator::add);
  /// What `p[i]` or `*p` names, which has one extent less.
  Pointer indexed(const syntax::Expression& node);
  /// What initialises a pointer, an array parameter or a reference of that type.
  Pointer pointer_as(const syntax::Expression& node, const syntax::Type& type);
  /// How the declared type sees the array.
  Symbol viewed(Symbol array, const syntax::Declarator& declarator);

  Stencil& m_stencil;
  Builder m_build;
  FunctionsByName m_functions;
  std::map<const syntax::Function*, Uses> m_uses;
  const syntax::Function* m_entry = nullptr;
  Scope m_globals;
  /// The variables that stand outside any function.
  std::set<VariableId> m_shared;
  Frame m_frame;
  std::set<const syntax::Function*> m_open_functions;
  std::map<std::pair<const syntax::Function*, std::vector<Binding>>, Instance> m_instances;
  std::optional<Place> m_dimensions_place;
  /// An argument whose `Pixel` holds more than a float, until that has been warned of.
  std::optional<VariableId> m_wide_pixel;
  int m_depth = 0;
  int m_deepest = 0;
};

}  // namespace portune::stencil
