#include "tests/stencil/random/code_maker.hpp"

namespace portune::testing::model {

Name CodeMaker::new_name(const std::string& stem, ElementType type, std::int64_t length) {
  const std::size_t address = m_names++;
  return {stem + std::to_string(address), type, address, length};
}

Code CodeMaker::local(Scope& scope, bool is_array) {
  const ElementType type = m_terms.one_of(m_repertoire.types);
  const Name name = is_array ? new_name("a", type, m_terms.between(2, 5)) : new_name("v", type);
  std::vector<Term> values;
  for (std::int64_t left = m_terms.between(1, name.length); left > 0; --left) {
    values.push_back(m_terms.fitting(type, scope, is_array ? 0 : 1));
  }
  (is_array ? scope.arrays : scope.scalars).push_back(name);
  (is_array ? scope.own_arrays : scope.own_scalars).push_back(name);
  return declaration(name, values, is_array);
}

Code CodeMaker::update(const Target& target, const Scope& scope) {
  const ElementType type = target.term.type;
  Term value = m_terms.fitting(type, scope, static_cast<int>(m_terms.between(0, 2)));
  if (m_dice.chance(0.1)) {
    return assignment(target, "", value);
  }
  if (!is_real(type) && is_real(value.type)) {
    value = cast(type, value);
  }
  if (m_dice.chance(0.6)) {
    return assignment(target, "+", m_dice.chance(0.1) ? integer(1) : value);
  }
  const auto [op, operand] = m_terms.operation(common_type(type, value.type), value);
  return assignment(target, op, operand);
}

Code CodeMaker::counted_loop(Scope scope, Nesting nesting) {
  const Name name = new_name("i", ElementType::int32);
  const Target counter = variable(name);
  Term low = integer(m_terms.between(-m_repertoire.reach, 0));
  Term high = integer(m_terms.between(0, std::min<std::int64_t>(m_repertoire.reach, 3)));
  if (!scope.radii.empty() && m_dice.chance(0.7)) {
    high = variable(scope.radii.front()).term;
    low = unary('-', high);
  }
  if (m_dice.chance(0.2)) {
    // The counter is a coordinate.
    Term& centre = scope.centre[m_dice.below(scope.centre.size())];
    low = binary(centre, "+", low);
    high = binary(centre, "+", high);
    centre = counter.term;
  } else {
    if (m_repertoire.gathers && m_dice.chance(0.3)) {
      // Named variables could change on the way.
      high = m_terms.below(4, {.images = scope.images, .centre = scope.centre});
    }
    scope.offsets.push_back(counter.term);
  }
  const Term stride = integer(m_dice.chance(0.8) ? 1 : 2);
  const bool rising = m_dice.chance(0.8);
  const Code body = block(scope, {nesting.depth + 1, true});
  return for_loop(declaration(name, {rising ? low : high}, false),
                  rising ? binary(counter.term, "<=", high) : binary(counter.term, ">=", low),
                  assignment(counter, rising ? "+" : "-", stride), body);
}

Code CodeMaker::open_loop(const Scope& scope, Nesting nesting) {
  const Name name = new_name("n", ElementType::int32);
  const Target trips = variable(name);
  const Term going_on =
      binary(binary(trips.term, "<", integer(3)), "&&", m_terms.condition(scope, 0));
  const Code body = assignment(trips, "+", integer(1)) + block(scope, {nesting.depth + 1, true});
  return declaration(name, {integer(0)}, false) + while_loop(going_on, body, m_dice.chance(0.6));
}

Code CodeMaker::cases(const Scope& scope, Nesting nesting) {
  std::vector<Code> bodies;
  for (int i = 0; i < 3; ++i) {
    const Code body = block(scope, {nesting.depth + 2, nesting.in_loop});
    bodies.push_back(m_dice.chance(0.7) ? body + jump(Flow::broken) : body);
  }
  return selection(m_terms.below(4, scope), bodies);
}

Code CodeMaker::statement(Scope& scope, Nesting nesting) {
  const Nesting deeper{nesting.depth + 1, nesting.in_loop};
  if (nesting.depth < 2 && m_dice.chance(0.45)) {
    return m_repertoire.jumps && m_dice.chance(0.25) ? open_loop(scope, nesting)
                                                     : counted_loop(scope, nesting);
  }
  if (m_repertoire.branches && nesting.depth < 3 && m_dice.chance(0.35)) {
    if (m_repertoire.jumps && m_dice.chance(0.3)) {
      return cases(scope, nesting);
    }
    const Term condition = m_terms.condition(scope, 1);
    const Code then = block(scope, deeper);
    return branch(condition, then, m_dice.chance(0.5) ? block(scope, deeper) : Code{});
  }
  if (m_repertoire.jumps && nesting.in_loop && m_dice.chance(0.25)) {
    const Flow flow = m_dice.chance(0.5) ? Flow::broken : Flow::continued;
    return branch(m_terms.condition(scope, 0), jump(flow));
  }
  if (m_dice.chance(0.15)) {
    return local(scope, m_repertoire.local_arrays && m_dice.chance(0.5));
  }
  if (!scope.own_arrays.empty() && m_dice.chance(0.4)) {
    const Name array = m_terms.one_of(scope.own_arrays);
    return update(element(array, m_terms.below(array.length, scope)), scope);
  }
  return update(variable(m_terms.one_of(scope.own_scalars)), scope);
}

Code CodeMaker::block(Scope scope, Nesting nesting) {
  Code code = statement(scope, nesting);
  return m_dice.chance(0.4) ? code + statement(scope, nesting) : code;
}

Term CodeMaker::result(ElementType type, const Scope& scope) {
  Term sum = m_terms.any(scope, 1);
  for (const Name& name : scope.own_scalars) {
    sum = binary(sum, "+", variable(name).term);
  }
  for (const Name& array : scope.own_arrays) {
    sum = binary(sum, "+", element(array, m_terms.below(array.length, scope)).term);
  }
  if (is_real(type) || !is_real(sum.type)) {
    return sum;
  }
  // An integer wraps where a real would saturate, and hide what went into it.
  return cast(ElementType::int32, limited(sum, -1e6, 1e6));
}

Helper CodeMaker::helper(const Name& image, const std::vector<Helper>& earlier) {
  const ElementType type = m_terms.one_of(m_repertoire.types);
  Helper helper{.name = new_name("helper", type).text, .result = type, .image = image};
  Scope scope{.images = {image}, .helpers = earlier};
  for (std::size_t axis = 0; axis < m_repertoire.dimensions; ++axis) {
    helper.parameters.push_back(new_name("at", ElementType::int32));
    scope.centre.push_back(variable(helper.parameters.back()).term);
  }
  helper.parameters.push_back(new_name("p", m_terms.one_of(m_repertoire.types)));
  scope.scalars = scope.own_scalars = {helper.parameters.back()};
  if (m_dice.chance(0.6)) {
    helper.body = statement(scope, {.depth = 1});
  }
  if (m_repertoire.branches && m_dice.chance(0.5)) {
    const Term condition = m_terms.condition(scope, 0);
    helper.body = helper.body + branch(condition, return_of(m_terms.fitting(type, scope, 1)));
  }
  helper.body = helper.body + return_of(result(type, scope));
  return helper;
}

Code CodeMaker::body(Scope scope, const std::vector<Name>& outputs) {
  Code code = local(scope, false);
  if (m_repertoire.local_arrays) {
    code = code + local(scope, true);
  }
  for (std::int64_t left = m_terms.between(0, 3); left > 0; --left) {
    code = code + statement(scope, {});
  }
  for (const Name& output : outputs) {
    if (m_repertoire.branches && m_dice.chance(0.2)) {
      code = code + branch(m_terms.condition(scope, 0), jump(Flow::returned));
    }
    const bool in_place = m_dice.chance(0.15);
    code = code + assignment(own_pixel(output, m_repertoire.dimensions), in_place ? "+" : "",
                             result(output.type, scope));
  }
  return code;
}

}  // namespace portune::testing::model
