// The half of the Interpreter that runs statements.
#include <fmt/core.h>

#include <algorithm>

#include "core/support/overloaded.hpp"
#include "stencil/evaluation/interpreter.hpp"

namespace portune::stencil::host {

Interpreter::Interpreter(const Stencil& stencil, const Evaluation& evaluation, std::size_t width)
    : m_stencil(stencil),
      m_variables(stencil, evaluation, width),
      m_slots(stencil.expression_count, {Lanes(width), Lanes(width), Lanes(width), Lanes(width)}) {
  // Literals are set once, so that they are spread once.
  for (const Function& function : stencil.functions) {
    for_each_expression(function.body, [&](const Expression& expression) {
      if (expression.kind == Expression::Kind::literal) {
        m_slots[expression.id].result.set(expression.type, expression.value);
      }
    });
  }
}

void Interpreter::execute(Pass& pass) {
  m_pass = &pass;
  m_loops.clear();
  m_trips = 0;
  m_variables.begin(pass);
  Mask active(pass.run().length);
  run(m_stencil.entry().body, active, {});
}

void Interpreter::run(const Block& block, Mask& active, const Exits& exits) {
  for (const Statement& statement : block.statements) {
    if (active.empty()) {
      return;
    }
    std::visit(Overloaded{[&](const Declare& declare) { run(declare, active); },
                          [&](const Evaluate& evaluate) { value_of(evaluate.expression, active); },
                          [&](const Loop& loop) { run(loop, statement.place, active, exits); },
                          [&](Break) { exits.broken->absorb(active); },
                          [&](Continue) { exits.continued->absorb(active); },
                          [&](const auto& other) { run(other, active, exits); }},
               statement.node);
  }
}

void Interpreter::run(const Declare& declare, const Mask& active) {
  m_variables.declare(declare.variable, active);
  for (std::size_t i = 0; i < declare.values.size(); ++i) {
    m_variables.store(declare.variable, i, value_of(declare.values[i], active), active);
  }
}

void Interpreter::run(const If& branch, Mask& active, const Exits& exits) {
  Mask taken = where(branch.condition, active);
  run(branch.then, taken, exits);
  run(branch.otherwise, active, exits);
  active.absorb(taken);
}

void Interpreter::run(const Loop& loop, Place place, Mask& active, const Exits& exits) {
  run(loop.start, active, exits);
  Mask done;
  Mask continued;
  const Exits inner{&done, &continued, exits.result, exits.callers};
  m_loops.push_back({place});
  if (loop.tests_first) {
    test(loop, active, done);
  }
  while (!active.empty()) {
    run(loop.body, active, inner);
    active.absorb(continued);
    count_trip(active);
    if (loop.step && !active.empty()) {
      value_of(*loop.step, active);
    }
    test(loop, active, done);
  }
  m_loops.pop_back();
  active = done;
}

void Interpreter::test(const Loop& loop, Mask& active, Mask& done) {
  if (loop.condition && !active.empty()) {
    const Mask going_on = where(*loop.condition, active);
    done.absorb(active);
    active = going_on;
  }
}

void Interpreter::count_trip(Mask& active) {
  ++m_loops.back().trips;
  if (++m_trips <= most_trips) {
    return;
  }
  const Place longest = std::ranges::max(m_loops, {}, &RunningLoop::trips).place;
  const std::string cause = fmt::format("the loop has not ended after {} trips", most_trips);
  for (std::size_t lane = 0; lane < m_pass->run().length; ++lane) {
    if (active.has(lane)) {
      m_pass->fault(longest, lane, cause);
    }
  }
  active.clear();
}

void Interpreter::run(const Switch& choice, Mask& active, const Exits& exits) {
  Lanes& value = value_of(choice.value, active);
  value.spread();
  // A body may change the value, so all lanes are dealt out first. The rest take `default`.
  std::vector<Mask> entering(choice.cases.size());
  with_type(value.type(), [&]<class T>(T) {
    for (std::size_t i = 0; i < choice.cases.size(); ++i) {
      if (const std::optional<std::int64_t> label = choice.cases[i].label) {
        entering[i] = active.extract(m_pass->run().length, [&](std::size_t lane) {
          return value.values<T>()[lane] == static_cast<T>(*label);
        });
      }
    }
  });
  Mask running;
  Mask broken;
  for (std::size_t i = 0; i < choice.cases.size(); ++i) {
    running.absorb(choice.cases[i].label ? entering[i] : active);
    run(choice.cases[i].body, running, {&broken, exits.continued, exits.result, exits.callers});
  }
  active.absorb(running);
  active.absorb(broken);
}

void Interpreter::run(const Return& exit, Mask& active, const Exits& exits) {
  if (exit.value) {
    Lanes& value = value_of(*exit.value, active);
    if (active.count() == exits.callers) {
      exits.result->assign(value);
    } else {
      exits.result->assign(value, active);
    }
  }
  active.clear();
}

}  // namespace portune::stencil::host
