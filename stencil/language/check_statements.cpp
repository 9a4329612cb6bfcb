#include <fmt/core.h>

#include "stencil/language/checker.hpp"
#include "stencil/language/flow.hpp"

namespace portune::stencil {
namespace {

/// Macros wrap their statements in `do { } while (0)`, which is only a block.
bool is_plain_block(const Loop& loop) {
  if (loop.tests_first || !is_literal(*loop.condition) || is_true(loop.condition->value)) {
    return false;
  }
  const WaysOut ways = ways_out(loop.body);
  return !ways.by_break && !ways.by_continue;
}

}  // namespace

void Checker::statement(const syntax::Statement& node, Block& block) {
  using Kind = syntax::Statement::Kind;
  const Deeper deeper = descend(node.place);
  m_build.count(1, node.place);
  const auto add = [&](auto checked) {
    block.statements.push_back({node.place, std::move(checked)});
  };
  switch (node.kind) {
    case Kind::declaration:
      for (const syntax::Declarator& declarator : node.declarators) {
        declare(declarator, block);
      }
      break;
    case Kind::expression:
      discard(*node.value, block);
      break;
    case Kind::block:
      if (Block inner = scoped(node); !inner.statements.empty()) {
        add(std::move(inner));
      }
      break;
    case Kind::branch:
      add(If{value(*node.value), scoped(node.children[0]),
             node.children.size() > 1 ? scoped(node.children[1]) : Block()});
      break;
    case Kind::loop:
    case Kind::do_loop:
      if (Loop checked = loop(node); is_plain_block(checked)) {
        add(std::move(checked.body));
      } else {
        add(std::move(checked));
      }
      break;
    case Kind::selection:
      add(selection(node, block));
      break;
    case Kind::label:
      refuse(node.place, "a case must stand directly within the braces of a switch");
    case Kind::leave:
      if (m_frame.loops + m_frame.switches == 0) {
        refuse(node.place, "'break' is outside any loop or switch");
      }
      add(Break());
      break;
    case Kind::repeat:
      if (m_frame.loops == 0) {
        refuse(node.place, "'continue' is outside any loop");
      }
      add(Continue());
      break;
    case Kind::exit:
      exit(node, block);
      break;
  }
}

Block Checker::scoped(const syntax::Statement& node) {
  Block block;
  m_frame.scopes.emplace_back();
  if (node.kind == syntax::Statement::Kind::block) {
    for (const syntax::Statement& child : node.children) {
      statement(child, block);
    }
  } else {
    statement(node, block);
  }
  m_frame.scopes.pop_back();
  return block;
}

Loop Checker::loop(const syntax::Statement& node) {
  Loop result{.tests_first = node.kind == syntax::Statement::Kind::loop};
  m_frame.scopes.emplace_back();
  if (const syntax::Statement& start = node.children[0]; start.value) {
    result.start.statements.push_back({start.place, Evaluate{effect(*start.value)}});
  } else {
    statement(start, result.start);
  }
  if (node.value) {
    result.condition = value(*node.value);
  }
  if (node.step) {
    result.step = effect(*node.step);
  }
  ++m_frame.loops;
  result.body = scoped(node.children[1]);
  --m_frame.loops;
  m_frame.scopes.pop_back();
  return result;
}

Switch Checker::selection(const syntax::Statement& node, Block& block) {
  Switch result{.value = m_build.unary(Operator::none, value(*node.value), node.place)};
  if (!is_integer(result.value.type)) {
    refuse(node.value->place, "a switch needs an integer");
  }
  std::set<std::optional<std::int64_t>> labels;
  ++m_frame.switches;
  const std::size_t outer_scopes = m_frame.scopes.size();
  m_frame.scopes.emplace_back();
  for (const syntax::Statement& child : node.children[0].children) {
    if (child.kind == syntax::Statement::Kind::label) {
      // A jump to this case would pass over the declarations of the earlier ones.
      m_frame.scopes.resize(outer_scopes + 1);
      m_frame.scopes.emplace_back();
      result.cases.push_back({.label = case_label(child, result.value.type)});
      if (!labels.insert(result.cases.back().label).second) {
        refuse(child.place, "the switch already has this case");
      }
    } else if (!result.cases.empty()) {
      statement(child, result.cases.back().body);
    } else if (child.kind == syntax::Statement::Kind::declaration) {
      statement(child, block);
    } else {
      refuse(child.place, "this comes before the first case, and would never run");
    }
  }
  m_frame.scopes.resize(outer_scopes);
  --m_frame.switches;
  return result;
}

std::optional<std::int64_t> Checker::case_label(const syntax::Statement& node, ElementType type) {
  if (!node.value) {
    return std::nullopt;
  }
  const TypedNumber label{constant_integer(*node.value, "a case"), ElementType::int64};
  return std::get<std::int64_t>(*converted(label, type));
}

void Checker::exit(const syntax::Statement& node, Block& block) {
  const syntax::Declarator& head = m_frame.function->head;
  const bool has_result = head.type.base != syntax::Type::Base::nothing;
  if (has_result != node.value.has_value()) {
    refuse(node.place, fmt::format(fmt::runtime(has_result ? "'{}' must return a value"
                                                           : "'{}' is void, and returns no value"),
                                   head.name));
  }
  m_frame.returns = true;
  block.statements.push_back(
      {node.place, has_result ? Return{value_as(*node.value, head.type)} : Return()});
}

void Checker::discard(const syntax::Expression& node, Block& block) {
  Expression expression = effect(node);
  if (may_have_effects(expression)) {
    block.statements.push_back({node.place, Evaluate{std::move(expression)}});
  } else if (node.kind != syntax::Expression::Kind::cast && !is_literal(expression)) {
    warn(node.place, "this statement has no effect");
  }
}

}  // namespace portune::stencil
