#include "stencil/language/uses.hpp"

#include <algorithm>
#include <utility>

namespace portune::stencil {
namespace {

class UseFinder {
 public:
  explicit UseFinder(const FunctionsByName& functions) : m_functions(functions) {}

  Uses run(const syntax::Statement& body) && {
    visit(body);
    return std::move(m_uses);
  }

 private:
  using Kind = syntax::Expression::Kind;

  void visit(const syntax::Statement& statement) {
    for (const syntax::Declarator& declarator : statement.declarators) {
      if (declarator.initialiser) {
        if (declarator.type.pointer || declarator.type.reference) {
          bind(declarator.type, *declarator.initialiser);
        }
        visit(*declarator.initialiser);
      }
    }
    for (const auto* expression : {&statement.value, &statement.step}) {
      if (*expression) {
        visit(**expression);
      }
    }
    for (const syntax::Statement& child : statement.children) {
      visit(child);
    }
  }

  void visit(const syntax::Expression& node) {
    if (node.kind == Kind::assign) {
      change(node.operands[0], m_uses.assigned);
    } else if (node.kind == Kind::address) {
      change(node.operands[0], m_uses.addressed);
    } else if (node.kind == Kind::call && m_functions.contains(node.name)) {
      m_uses.called.insert(node.name);
      const auto& parameters = m_functions.at(node.name)->parameters;
      for (std::size_t i = 0; i < std::min(parameters.size(), node.operands.size()); ++i) {
        bind(parameters[i].type, node.operands[i]);
      }
    }
    for (const syntax::Expression& operand : node.operands) {
      visit(operand);
    }
  }

  void bind(const syntax::Type& type, const syntax::Expression& node) {
    if (is_scalar_reference(type)) {
      change(node, m_uses.addressed);
    } else if (!type.extents.empty() && !type.is_const) {
      m_uses.changed.insert(root(node));
    }
  }

  void change(const syntax::Expression& node, std::set<std::string>& if_whole) {
    m_uses.changed.insert(root(node));
    if (node.kind == Kind::name) {
      if_whole.insert(node.name);
    }
  }

  /// The `a` of `a[i][j]` and of `*(a + i)`.
  static const std::string& root(const syntax::Expression& node) {
    return node.operands.empty() ? node.name : root(node.operands[0]);
  }

  const FunctionsByName& m_functions;
  Uses m_uses;
};

}  // namespace

Uses find_uses(const syntax::Function& function, const FunctionsByName& functions) {
  return UseFinder(functions).run(function.body);
}

}  // namespace portune::stencil
