#include "core/expression/parser.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <optional>
#include <utility>

#include "core/expression/builder.hpp"
#include "core/expression/fault.hpp"
#include "core/expression/lexer.hpp"
#include "core/expression/limits.hpp"

namespace portune::expression {
namespace {

/// From the loosest binding to the tightest.
enum class Level : std::uint8_t {
  conditional,
  disjunction,
  conjunction,
  negation,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  sign,
  power,
};

Level tighter(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

struct Binding {
  Operator op;
  Level level;
};

constexpr auto prefixes = std::to_array<Binding>({
    {Operator::logical_not, Level::negation},
    {Operator::negate, Level::sign},
    {Operator::plus, Level::sign},
    {Operator::invert, Level::sign},
});

constexpr auto infixes = std::to_array<Binding>({
    {Operator::less, Level::comparison},    {Operator::less_equal, Level::comparison},
    {Operator::greater, Level::comparison}, {Operator::greater_equal, Level::comparison},
    {Operator::equal, Level::comparison},   {Operator::not_equal, Level::comparison},
    {Operator::in, Level::comparison},      {Operator::not_in, Level::comparison},
    {Operator::bit_or, Level::bit_or},      {Operator::bit_xor, Level::bit_xor},
    {Operator::bit_and, Level::bit_and},    {Operator::shift_left, Level::shift},
    {Operator::shift_right, Level::shift},  {Operator::add, Level::sum},
    {Operator::subtract, Level::sum},       {Operator::multiply, Level::product},
    {Operator::divide, Level::product},     {Operator::floor_divide, Level::product},
    {Operator::modulo, Level::product},     {Operator::power, Level::power},
});

/// A braced list would copy the subtrees.
template <class... Nodes>
std::vector<Node> list_of(Nodes... nodes) {
  std::vector<Node> list;
  list.reserve(sizeof...(nodes));
  (list.push_back(std::move(nodes)), ...);
  return list;
}

/// A name in backticks can be spelled like any symbol, even the empty one that is the end.
bool is_symbol(const Token& token, std::string_view symbol) {
  return token.kind != Token::Kind::name && token.text == symbol;
}

/// A comprehension uses its variable before it names it. This gives the name for the position of
/// the token that follows the opening bracket.
std::map<std::size_t, std::string_view> find_loop_variables(const std::vector<Token>& tokens) {
  std::map<std::size_t, std::string_view> variables;
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto is = [&](std::string_view symbol) { return is_symbol(tokens[i], symbol); };
    if (is("(") || is("[")) {
      open.push_back(i + 1);
    } else if (!open.empty() && (is(")") || is("]"))) {
      open.pop_back();
    } else if (!open.empty() && is("for")) {
      const Token& variable = tokens[i + 1];
      if (variable.kind != Token::Kind::name) {
        fail("expected the name of the loop variable", variable.offset);
      }
      if (!variables.emplace(open.back(), variable.text).second) {
        fail("a comprehension may have only one 'for'", tokens[i].offset);
      }
    }
  }
  return variables;
}

class Parser {
 public:
  Parser(std::string_view text, const Scope& scope, Heap& heap)
      : m_scope(scope),
        m_tokens(tokenize(text, heap)),
        m_loop_variables(find_loop_variables(m_tokens)),
        m_builder(scope, heap) {}

  Node parse() { return since(0, group("")); }

 private:
  [[nodiscard]] const Token& next() const { return m_tokens[m_position]; }

  bool accept(std::string_view symbol) {
    const bool found = is_symbol(next(), symbol);
    if (found && next().kind != Token::Kind::end) {
      ++m_position;
    }
    return found;
  }

  /// The end of the text is the empty symbol.
  void expect(std::string_view symbol) {
    if (!accept(symbol)) {
      fail_expected(symbol.empty() ? "an operator" : fmt::format("'{}'", symbol));
    }
  }

  [[noreturn]] void fail_expected(std::string_view what) const {
    constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"&&", "and"}, {"||", "or"}, {"!", "not"}, {"=", "=="}});
    std::string found =
        next().kind == Token::Kind::end ? "the end" : fmt::format("'{:.40}'", next().text);
    for (const auto& [written, meant] : spellings) {
      if (is_symbol(next(), written)) {
        found += fmt::format("; did you mean '{}'?", meant);
      }
    }
    fail(fmt::format("expected {}, found {}", what, found), next().offset);
  }

  /// Takes the next operator if it is one of `bindings`, at a level from `loosest` to `tightest`.
  std::optional<Binding> accept(std::span<const Binding> bindings, Level loosest, Level tightest) {
    const bool not_in = is_symbol(next(), "not") && is_symbol(m_tokens[m_position + 1], "in");
    for (const Binding& binding : bindings) {
      if (binding.level >= loosest && binding.level <= tightest &&
          (not_in ? binding.op == Operator::not_in : is_symbol(next(), symbol_of(binding.op)))) {
        m_position += not_in ? 2 : 1;
        return binding;
      }
    }
    return std::nullopt;
  }

  Node make(Form form, std::size_t offset, std::vector<Node> operands, Operator op = {}) {
    return m_builder.finish(
        {.form = form, .op = op, .offset = offset, .operands = std::move(operands)});
  }

  /// Gives `node` the text from `begin` up to the next token.
  [[nodiscard]] Node since(std::size_t begin, Node node) const {
    node.begin = begin;
    node.end = next().offset;
    return node;
  }

  /// The longest expression whose operators bind at least as tightly as `level`.
  Node expression(Level level = Level::conditional) {
    check_nesting(++m_depth, next().offset);
    const std::size_t begin = next().offset;
    Node node = since(begin, arithmetic(level));
    if (level <= Level::comparison) {
      node = since(begin, comparisons(std::move(node)));
    }
    if (level <= Level::conjunction) {
      node = since(begin, joined(std::move(node), "and", Form::conjunction, Level::negation));
    }
    if (level <= Level::disjunction) {
      node = since(begin, joined(std::move(node), "or", Form::disjunction, Level::conjunction));
    }
    if (level == Level::conditional) {
      node = since(begin, conditional(std::move(node)));
    }
    --m_depth;
    return node;
  }

  Node conditional(Node if_true) {
    const std::size_t offset = next().offset;
    if (!accept("if")) {
      return if_true;
    }
    Node test = expression(Level::disjunction);
    expect("else");
    return make(Form::conditional, offset,
                list_of(std::move(test), std::move(if_true), expression()));
  }

  Node joined(Node first, std::string_view keyword, Form form, Level operand_level) {
    if (!is_symbol(next(), keyword)) {
      return first;
    }
    const std::size_t offset = next().offset;
    std::vector<Node> operands = list_of(std::move(first));
    while (accept(keyword)) {
      operands.push_back(expression(operand_level));
    }
    return make(form, offset, std::move(operands));
  }

  Node comparisons(Node left) {
    std::vector<Node> links;
    std::size_t offset = next().offset;
    while (const auto infix = accept(infixes, Level::comparison, Level::comparison)) {
      Node right = expression(Level::bit_or);
      Node shared = m_builder.copy(right);
      const std::size_t begin = left.begin;
      std::vector<Node> sides = list_of(std::exchange(left, std::move(shared)), std::move(right));
      links.push_back(since(begin, make(Form::binary, offset, std::move(sides), infix->op)));
      offset = next().offset;
    }
    if (links.size() > 1) {
      offset = links.front().offset;
      return make(Form::conjunction, offset, std::move(links));
    }
    return std::move(links.empty() ? left : links.front());
  }

  Node arithmetic(Level level) {
    Node left = prefixed(level);
    std::size_t offset = next().offset;
    while (const auto infix = accept(infixes, std::max(level, Level::bit_or), Level::power)) {
      // `**` groups to the right, and its exponent may have a sign.
      Node right = expression(infix->level == Level::power ? Level::sign : tighter(infix->level));
      left = make(Form::binary, offset, list_of(std::move(left), std::move(right)), infix->op);
      offset = next().offset;
    }
    return left;
  }

  Node prefixed(Level level) {
    std::size_t offset = next().offset;
    if (const auto prefix = accept(prefixes, level, Level::sign)) {
      return make(Form::unary, offset, list_of(expression(prefix->level)), prefix->op);
    }
    Node node = atom();
    for (offset = next().offset; accept("["); offset = next().offset) {
      node =
          make(Form::binary, offset, list_of(std::move(node), expression()), Operator::subscript);
      expect("]");
    }
    return node;
  }

  Node atom() {
    const Token& token = next();
    if (accept("(")) {
      return group(")");
    }
    if (accept("[")) {
      return at_comprehension() ? comprehension("]") : make(Form::list, token.offset, items("]"));
    }
    if (token.kind != Token::Kind::literal && token.kind != Token::Kind::name) {
      fail_expected("a value");
    }
    ++m_position;
    if (token.kind == Token::Kind::literal) {
      return {.offset = token.offset, .constant = token.literal};
    }
    if (accept("(")) {
      if ((token.text == "min" || token.text == "max") && at_list_of_one()) {
        return group(")");
      }
      return m_builder.call(token, at_comprehension() ? list_of(comprehension(")")) : items(")"));
    }
    return m_builder.name(token);
  }

  /// One expression, unless commas make it a tuple.
  Node group(std::string_view closing) {
    if (at_comprehension()) {
      return comprehension(closing);
    }
    const std::size_t offset = next().offset;
    if (!closing.empty() && accept(closing)) {
      return make(Form::tuple, offset, {});
    }
    Node first = expression();
    if (accept(",")) {
      return make(Form::tuple, offset, items(closing, list_of(std::move(first))));
    }
    expect(closing);
    return first;
  }

  std::vector<Node> items(std::string_view closing, std::vector<Node> nodes = {}) {
    while (!accept(closing)) {
      nodes.push_back(expression());
      if (!accept(",")) {
        expect(closing);
        break;
      }
    }
    return nodes;
  }

  /// Whether a call's only argument is a name that is both a constant and a list.
  [[nodiscard]] bool at_list_of_one() const {
    const std::string name(next().text);
    return m_scope.constants.contains(name) && m_scope.lists.contains(name) &&
           is_symbol(m_tokens[m_position + 1], ")");
  }

  [[nodiscard]] bool at_comprehension() const { return m_loop_variables.contains(m_position); }

  Node comprehension(std::string_view closing) {
    const std::string_view variable = m_loop_variables.at(m_position);
    std::vector<Node> operands = list_of(in_loop(variable, Level::conditional));
    const std::size_t offset = next().offset;
    expect("for");
    ++m_position;  // Past the variable.
    expect("in");
    operands.push_back(expression(Level::disjunction));
    if (accept("if")) {
      operands.push_back(in_loop(variable, Level::disjunction));
    }
    expect(closing);
    return make(Form::comprehension, offset, std::move(operands));
  }

  Node in_loop(std::string_view variable, Level level) {
    m_builder.enter_loop(variable);
    Node node = expression(level);
    m_builder.leave_loop();
    return node;
  }

  const Scope& m_scope;
  std::vector<Token> m_tokens;
  std::map<std::size_t, std::string_view> m_loop_variables;
  TreeBuilder m_builder;
  std::size_t m_position = 0;
  std::size_t m_depth = 0;
};

}  // namespace

Node parse(std::string_view text, const Scope& scope, Heap& heap) {
  if (text.size() > max_text_bytes) {
    fail(fmt::format("the text exceeds the limit of {} bytes", max_text_bytes));
  }
  return Parser(text, scope, heap).parse();
}

}  // namespace portune::expression
