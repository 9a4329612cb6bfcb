#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "tests/stencil/random/syntax.hpp"

namespace portune::testing::model {
namespace {

std::string without_ending(const Code& statement) {
  return statement.text.substr(0, statement.text.rfind(';'));
}

Flow repeat(Machine& machine, const Term& condition, const Code& body, const Code& step,
            bool tests_first) {
  for (bool tests = tests_first; !tests || condition.value(machine).value != 0; tests = true) {
    const Flow flow = body.run(machine);
    if (flow == Flow::broken || flow == Flow::returned) {
      return flow == Flow::broken ? Flow::onward : flow;
    }
    step.run(machine);
  }
  return Flow::onward;
}

}  // namespace

std::string braced(const Code& code) {
  std::string text = "{\n";
  std::istringstream lines(code.text);
  for (std::string line; std::getline(lines, line);) {
    text += "  " + line + "\n";
  }
  return text + "}";
}

Code operator+(const Code& first, const Code& second) {
  return {first.text + second.text, [a = first.run, b = second.run](Machine& machine) {
            const Flow flow = a(machine);
            return flow == Flow::onward ? b(machine) : flow;
          }};
}

Code declaration(const Name& name, const std::vector<Term>& values, bool is_array) {
  std::string list;
  for (const Term& value : values) {
    list += (list.empty() ? "" : ", ") + value.text;
  }
  const std::string rest =
      is_array ? fmt::format("[{}] = {{{}}}", name.length, list) : " = " + list;
  return {fmt::format("{} {}{};\n", name_of(name.type), name.text, rest),
          [name, values](Machine& machine) {
            Cells cells(static_cast<std::size_t>(name.length), Scalar{name.type});
            for (std::size_t i = 0; i < values.size(); ++i) {
              cells[i] = converted(values[i].value(machine), name.type);
            }
            machine.memory[name.address] = cells;
            return Flow::onward;
          }};
}

Code assignment(const Target& target, const std::string& op, const Term& value) {
  const bool counts = (op == "+" || op == "-") && value.text == "1";
  const Term result = op.empty() ? value : binary(target.term, op, value);
  return {target.term.text + (counts ? op + op : " " + op + "= " + value.text) + ";\n",
          [type = target.term.type, cell = target.cell, result = result.value](Machine& machine) {
            const Scalar stored = converted(result(machine), type);
            cell(machine) = stored;
            return Flow::onward;
          }};
}

Code branch(const Term& condition, const Code& then, const Code& otherwise) {
  return {fmt::format("if ({}) {}{}\n", condition.text, braced(then),
                      otherwise.text.empty() ? "" : " else " + braced(otherwise)),
          [test = condition.value, a = then.run, b = otherwise.run](Machine& machine) {
            return test(machine).value != 0 ? a(machine) : b(machine);
          }};
}

Code for_loop(const Code& start, const Term& condition, const Code& step, const Code& body) {
  return {fmt::format("for ({}; {}; {}) {}\n", without_ending(start), condition.text,
                      without_ending(step), braced(body)),
          [=](Machine& machine) {
            start.run(machine);
            return repeat(machine, condition, body, step, true);
          }};
}

Code while_loop(const Term& condition, const Code& body, bool tests_first) {
  return {tests_first ? fmt::format("while ({}) {}\n", condition.text, braced(body))
                      : fmt::format("do {} while ({});\n", braced(body), condition.text),
          [=, no_step = Code{}](Machine& machine) {
            return repeat(machine, condition, body, no_step, tests_first);
          }};
}

Code selection(const Term& value, const std::vector<Code>& cases) {
  Code labelled;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string label = i + 1 < cases.size() ? fmt::format("case {}", i) : "default";
    labelled.text += label + ": " + braced(cases[i]) + "\n";
  }
  return {fmt::format("switch ({}) {}\n", value.text, braced(labelled)),
          [value, cases](Machine& machine) {
            const auto label = static_cast<std::size_t>(value.value(machine).integer());
            Flow flow = Flow::onward;
            for (std::size_t i = std::min(label, cases.size() - 1);
                 i < cases.size() && flow == Flow::onward; ++i) {
              flow = cases[i].run(machine);
            }
            return flow == Flow::broken ? Flow::onward : flow;
          }};
}

Code jump(Flow flow) {
  const char* text = flow == Flow::broken      ? "break;\n"
                     : flow == Flow::continued ? "continue;\n"
                                               : "return;\n";
  return {text, [flow](Machine&) { return flow; }};
}

Code return_of(const Term& value) {
  return {"return " + value.text + ";\n", [value](Machine& machine) {
            machine.returned = value.value(machine);
            return Flow::returned;
          }};
}

}  // namespace portune::testing::model
