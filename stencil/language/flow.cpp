#include "stencil/language/flow.hpp"

#include <algorithm>

#include "core/support/overloaded.hpp"
#include "stencil/language/builder.hpp"

namespace portune::stencil {
namespace {

WaysOut either_way(WaysOut one, WaysOut other) {
  return {one.end || other.end, one.by_break || other.by_break,
          one.by_continue || other.by_continue};
}

WaysOut ways_out_of_loop(const Loop& loop) {
  const WaysOut body = ways_out(loop.body);
  const bool endless =
      !loop.condition || (is_literal(*loop.condition) && is_true(loop.condition->value));
  const bool tested = loop.tests_first || body.end || body.by_continue;
  return {.end = body.by_break || (tested && !endless)};
}

WaysOut ways_out_of_switch(const Switch& choice) {
  WaysOut all{.end = std::ranges::all_of(choice.cases,
                                         [](const Case& one) { return one.label.has_value(); })};
  for (const Case& option : choice.cases) {
    const WaysOut body = ways_out(option.body);
    all.end |= body.by_break || (body.end && &option == &choice.cases.back());
    all.by_continue |= body.by_continue;
  }
  return all;
}

}  // namespace

WaysOut ways_out(const Block& block) {
  const Overloaded of_statement{
      [](const Block& inner) { return ways_out(inner); },
      [](const If& branch) {
        return either_way(ways_out(branch.then), ways_out(branch.otherwise));
      },
      [](const Loop& loop) { return ways_out_of_loop(loop); },
      [](const Switch& choice) { return ways_out_of_switch(choice); },
      [](const Break&) { return WaysOut{.end = false, .by_break = true}; },
      [](const Continue&) { return WaysOut{.end = false, .by_continue = true}; },
      [](const Return&) { return WaysOut{.end = false}; },
      [](const auto& /*straight*/) { return WaysOut(); }};
  WaysOut all;
  for (const Statement& statement : block.statements) {
    const WaysOut next = std::visit(of_statement, statement.node);
    all = {all.end && next.end, all.by_break || next.by_break, all.by_continue || next.by_continue};
  }
  return all;
}

}  // namespace portune::stencil
