#include <utility>

#include "stencil/language/grammar.hpp"

namespace portune::stencil::syntax {

Statement Parser::statement() {
  using Kind = Statement::Kind;
  const Deeper deeper = nest();
  if (peek().is("{")) {
    return block();
  }
  Statement result{.place = peek().place};
  if (accept("if")) {
    branch(result);
  } else if (accept("for")) {
    for_loop(result);
  } else if (accept("while")) {
    result.kind = Kind::loop;
    result.value = bracketed();
    result.children.emplace_back();
    result.children.push_back(statement());
  } else if (accept("do")) {
    result.kind = Kind::do_loop;
    result.children.emplace_back();
    result.children.push_back(statement());
    expect("while");
    result.value = bracketed();
    expect(";");
  } else if (accept("switch")) {
    result.kind = Kind::selection;
    result.value = bracketed();
    result.children.push_back(block());
  } else if (peek().is("case") || peek().is("default")) {
    result.kind = Kind::label;
    if (take().is("case")) {
      result.value = conditional();
    }
    expect(":");
  } else if (peek().is("break") || peek().is("continue")) {
    result.kind = take().is("break") ? Kind::leave : Kind::repeat;
    expect(";");
  } else if (accept("return")) {
    result.kind = Kind::exit;
    if (!peek().is(";")) {
      result.value = expression();
    }
    expect(";");
  } else {
    return simple_statement();
  }
  return result;
}

Statement Parser::block() {
  Statement result{.kind = Statement::Kind::block, .place = peek().place};
  expect("{");
  m_scopes.emplace_back();
  while (!accept("}")) {
    if (peek().kind == Token::Kind::end) {
      m_source.refuse(result.place, "this '{' is never closed");
    }
    result.children.push_back(statement());
  }
  m_scopes.pop_back();
  return result;
}

Statement Parser::simple_statement() {
  Statement result{.place = peek().place};
  if (accept(";")) {
    return result;
  }
  // Two names in a row can only be a declaration, if perhaps of an unknown type.
  const bool two_names =
      at_name() && peek(1).kind == Token::Kind::name && peek(1).place.line == peek().place.line;
  if (starts_type() || two_names) {
    result.kind = Statement::Kind::declaration;
    result.declarators = declaration();
  } else {
    result.kind = Statement::Kind::expression;
    result.value = expression();
    expect(";");
  }
  return result;
}

void Parser::branch(Statement& statement) {
  statement.kind = Statement::Kind::branch;
  statement.value = bracketed();
  statement.children.push_back(this->statement());
  if (accept("else")) {
    statement.children.push_back(this->statement());
  }
}

void Parser::for_loop(Statement& statement) {
  statement.kind = Statement::Kind::loop;
  expect("(");
  m_scopes.emplace_back();
  statement.children.push_back(simple_statement());
  if (!peek().is(";")) {
    statement.value = expression();
  }
  expect(";");
  if (!peek().is(")")) {
    statement.step = expression();
  }
  expect(")");
  statement.children.push_back(this->statement());
  m_scopes.pop_back();
}

Expression Parser::bracketed() {
  expect("(");
  Expression result = expression();
  expect(")");
  return result;
}

}  // namespace portune::stencil::syntax
