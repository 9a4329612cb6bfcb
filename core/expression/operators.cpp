#include "core/expression/operators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/expression/arithmetic.hpp"
#include "core/expression/fault.hpp"

namespace portune::expression {
namespace {

[[noreturn]] void fail_types(Operator op, Datum left, Datum right) {
  fail(fmt::format("'{}' does not apply to {} and {}", symbol_of(op), name_of(left.type()),
                   name_of(right.type())));
}

/// Unlike a double, this holds every integer, so the two kinds of number compare exactly.
long double widened(Datum number) {
  return number.is_integer() ? static_cast<long double>(number.integer()) : number.real();
}

bool are_equal(Datum left, Datum right, Heap& heap) {
  if (left.is_number() && right.is_number()) {
    return widened(left) == widened(right);
  }
  if (left.type() != right.type()) {
    return false;
  }
  if (left.is_text()) {
    heap.spend(left.text().size());
    return left.text() == right.text();
  }
  return std::ranges::equal(heap.iterate(left), right.sequence().items,
                            [&](Datum one, Datum other) { return are_equal(one, other, heap); });
}

std::partial_ordering order_of(Operator op, Datum left, Datum right, Heap& heap) {
  if (left.is_number() && right.is_number()) {
    return widened(left) <=> widened(right);
  }
  if (left.type() != right.type() || left.type() == Type::range) {
    fail_types(op, left, right);
  }
  if (left.is_text()) {
    heap.spend(left.text().size());
    return left.text() <=> right.text();
  }
  const auto lefts = heap.iterate(left);
  const auto& rights = right.sequence().items;
  for (std::size_t i = 0; i < std::min(lefts.size(), rights.size()); ++i) {
    if (!are_equal(lefts[i], rights[i], heap)) {
      return order_of(op, lefts[i], rights[i], heap);
    }
  }
  return lefts.size() <=> rights.size();
}

bool is_in(Datum item, Datum container, Heap& heap) {
  if (container.is_text() && item.is_text()) {
    heap.spend(container.text().size() * item.text().size());
    return container.text().find(item.text()) != std::string::npos;
  }
  if (!container.is_sequence()) {
    fail_types(Operator::in, item, container);
  }
  return std::ranges::any_of(heap.iterate(container),
                             [&](Datum member) { return are_equal(item, member, heap); });
}

bool compare(Operator op, Datum left, Datum right, Heap& heap) {
  if (op == Operator::in || op == Operator::not_in) {
    return is_in(left, right, heap) == (op == Operator::in);
  }
  if (op == Operator::equal || op == Operator::not_equal) {
    return are_equal(left, right, heap) == (op == Operator::equal);
  }
  return satisfies(op, order_of(op, left, right, heap));
}

Datum subscript(Datum container, Datum index, Heap& heap) {
  if (container.is_number() || !index.is_integer()) {
    fail_types(Operator::subscript, container, index);
  }
  const std::span<const Datum> items =
      container.is_text() ? heap.iterate(container) : container.sequence().items;
  const std::int64_t length = std::ssize(items);
  const std::int64_t position = index.integer() + (index.integer() < 0 ? length : 0);
  if (position < 0 || position >= length) {
    fail_undefined(
        fmt::format("index {} is out of range for a length of {}", index.integer(), length));
  }
  return items[static_cast<std::size_t>(position)];
}

bool can_be_joined(Datum datum) { return !datum.is_number() && datum.type() != Type::range; }

Datum concatenate(Datum left, Datum right, Heap& heap) {
  if (left.is_text()) {
    return heap.store(left.text() + right.text());
  }
  const auto& lefts = left.sequence().items;
  const auto& rights = right.sequence().items;
  std::vector<Datum> items(lefts.size() + rights.size());
  std::ranges::copy(rights, std::ranges::copy(lefts, items.begin()).out);
  return heap.store(left.type(), std::move(items));
}

template <class Container>
Container repeated(const Container& part, std::int64_t times) {
  const auto length = static_cast<std::size_t>(
      apply_to_integers(Operator::multiply, std::ssize(part), std::max<std::int64_t>(times, 0))
          .integer());
  Heap::check_length(length);
  Container whole;
  whole.reserve(length);
  while (whole.size() < length) {
    whole.insert(whole.end(), part.begin(), part.end());
  }
  return whole;
}

Datum repeat(Datum part, std::int64_t times, Heap& heap) {
  return part.is_text() ? heap.store(repeated(part.text(), times))
                        : heap.store(part.type(), repeated(part.sequence().items, times));
}

Datum apply_to_containers(Operator op, Datum left, Datum right, Heap& heap) {
  if (op == Operator::add && can_be_joined(left) && left.type() == right.type()) {
    return concatenate(left, right, heap);
  }
  if (op == Operator::multiply && can_be_joined(left) && right.is_integer()) {
    return repeat(left, right.integer(), heap);
  }
  if (op == Operator::multiply && left.is_integer() && can_be_joined(right)) {
    return repeat(right, left.integer(), heap);
  }
  fail_types(op, left, right);
}

}  // namespace

Datum apply(Operator op, Datum operand) {
  if (op == Operator::logical_not) {
    return Datum(!operand.is_true());
  }
  if (operand.is_integer()) {
    if (op == Operator::negate) {
      return apply_to_integers(Operator::subtract, 0, operand.integer());
    }
    return Datum(op == Operator::invert ? ~operand.integer() : operand.integer());
  }
  if (!operand.is_number() || op == Operator::invert) {
    fail(fmt::format("'{}' does not apply to {}", symbol_of(op), name_of(operand.type())));
  }
  return Datum(op == Operator::negate ? -operand.real() : operand.real());
}

Datum apply(Operator op, Datum left, Datum right, Heap& heap) {
  if (left.is_integer() && right.is_integer() && op <= Operator::not_equal) {
    const Datum result = apply_to_integers(op, left.integer(), right.integer());
    const bool stays_bool =
        left.type() == Type::boolean && right.type() == Type::boolean && op >= Operator::bit_and;
    return stays_bool ? Datum(result.is_true()) : result;
  }
  if (left.is_number() && right.is_number() && op <= Operator::power) {
    return Datum(apply_to_reals(op, left.real(), right.real()));
  }
  if (is_comparison(op)) {
    return Datum(compare(op, left, right, heap));
  }
  return op == Operator::subscript ? subscript(left, right, heap)
                                   : apply_to_containers(op, left, right, heap);
}

}  // namespace portune::expression
