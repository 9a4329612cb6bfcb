#include "core/expression/functions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/expression/arithmetic.hpp"
#include "core/expression/fault.hpp"
#include "core/expression/limits.hpp"
#include "core/expression/operators.hpp"
#include "core/support/text.hpp"
#include "core/value.hpp"

namespace portune::expression {
namespace {

std::int64_t integer_of(Datum datum) {
  if (!datum.is_integer()) {
    fail(fmt::format("expected an int, not {}", name_of(datum.type())));
  }
  return datum.integer();
}

double real_of(Datum datum) {
  if (!datum.is_number()) {
    fail(fmt::format("expected a number, not {}", name_of(datum.type())));
  }
  return datum.real();
}

Datum range(Arguments arguments, Heap& heap) {
  const std::int64_t start = arguments.size() == 1 ? 0 : integer_of(arguments[0]);
  const std::int64_t stop = integer_of(arguments[arguments.size() == 1 ? 0 : 1]);
  const std::int64_t step = arguments.size() == 3 ? integer_of(arguments[2]) : 1;
  if (step == 0) {
    fail_undefined("the step of a range is zero");
  }
  if (step > 0 ? start >= stop : start <= stop) {
    return heap.store(Type::range, {});
  }
  // The distance between two integers always fits in an unsigned one.
  const auto bits = [](std::int64_t integer) { return static_cast<std::uint64_t>(integer); };
  const std::uint64_t distance = bits(std::max(start, stop)) - bits(std::min(start, stop));
  const std::uint64_t length = (distance - 1) / (step > 0 ? bits(step) : -bits(step)) + 1;
  Heap::check_length(length);
  std::vector<Datum> items(length);
  for (std::size_t i = 0; i < length; ++i) {
    items[i] = Datum(static_cast<std::int64_t>(bits(start) + i * bits(step)));
  }
  return heap.store(Type::range, std::move(items));
}

template <Type type>
Datum to_sequence(Arguments arguments, Heap& heap) {
  const Arguments items = arguments.empty() ? arguments : heap.iterate(arguments[0]);
  return heap.store(type, {items.begin(), items.end()});
}

template <Operator beats>
Datum extreme(Arguments arguments, Heap& heap) {
  const Arguments items = arguments.size() == 1 ? heap.iterate(arguments[0]) : arguments;
  if (items.empty()) {
    fail_undefined("an empty list has no minimum or maximum");
  }
  Datum best = items.front();
  for (const Datum item : items.subspan(1)) {
    if (apply(beats, item, best, heap).is_true()) {
      best = item;
    }
  }
  return best;
}

template <Operator op, std::int64_t neutral>
Datum accumulate(Arguments arguments, Heap& heap) {
  Datum total = arguments.size() == 2 ? arguments[1] : Datum(neutral);
  for (const Datum item : heap.iterate(arguments[0])) {
    total = apply(op, total, item, heap);
  }
  return total;
}

Datum all(Arguments arguments, Heap& heap) {
  return Datum(std::ranges::all_of(heap.iterate(arguments[0]), &Datum::is_true));
}

Datum any(Arguments arguments, Heap& heap) {
  return Datum(std::ranges::any_of(heap.iterate(arguments[0]), &Datum::is_true));
}

Datum length(Arguments arguments, Heap& heap) {
  const Datum container = arguments[0];
  return Datum(container.is_sequence() ? std::ssize(container.sequence().items)
                                       : std::ssize(heap.iterate(container)));
}

Datum absolute(Arguments arguments, Heap& /*heap*/) {
  const Datum number = arguments[0];
  return apply(std::signbit(real_of(number)) ? Operator::negate : Operator::plus, number);
}

Datum power(Arguments arguments, Heap& heap) {
  return apply(Operator::power, arguments[0], arguments[1], heap);
}

Datum gcd(Arguments arguments, Heap& heap) {
  std::int64_t left = integer_of(arguments[0]);
  std::int64_t right = integer_of(arguments[1]);
  while (right != 0) {
    left = std::exchange(right, apply_to_integers(Operator::modulo, left, right).integer());
  }
  return absolute(std::array{Datum(left)}, heap);
}

template <class Number>
Datum parsed(Datum text, Heap& heap) {
  heap.spend(text.text().size());
  const std::optional<Number> number = parse_number<Number>(text.text());
  if (!number) {
    fail_undefined(fmt::format("'{:.40}' is not a number of that type", text.text()));
  }
  return Datum(*number);
}

/// An integer stays as it is, since a double might not hold it.
template <double (*round)(double)>
Datum whole(Arguments arguments, Heap& /*heap*/) {
  const Datum number = arguments[0];
  return Datum(number.is_integer() ? number.integer() : to_integer(round(real_of(number))));
}

Datum to_int(Arguments arguments, Heap& heap) {
  return arguments[0].is_text() ? parsed<std::int64_t>(arguments[0], heap)
                                : whole<std::trunc>(arguments, heap);
}

Datum to_float(Arguments arguments, Heap& heap) {
  return arguments[0].is_text() ? parsed<double>(arguments[0], heap) : Datum(real_of(arguments[0]));
}

Datum to_bool(Arguments arguments, Heap& /*heap*/) { return Datum(arguments[0].is_true()); }

Datum to_str(Arguments arguments, Heap& heap) {
  return heap.store(to_text(arguments[0].to_value()));
}

Datum round(Arguments arguments, Heap& heap) {
  const std::int64_t digits = arguments.size() == 2 ? integer_of(arguments[1]) : 0;
  if (digits < 0) {
    fail("round() does not take a negative number of digits");
  }
  if (arguments.size() == 1 || arguments[0].is_integer()) {
    return whole<std::nearbyint>(arguments, heap);
  }
  // Printing rounds the exact value; scaling by a power of ten would round twice.
  constexpr std::int64_t most_decimals = 330;
  const std::string text =
      fmt::format("{:.{}f}", real_of(arguments[0]), std::min(digits, most_decimals));
  return parsed<double>(Datum(text), heap);
}

template <double (*function)(double)>
Datum real_function(Arguments arguments, Heap& /*heap*/) {
  const double argument = real_of(arguments[0]);
  const double result = function(argument);
  if (std::isfinite(result) || std::isnan(argument)) {
    return Datum(result);
  }
  if (std::isnan(result) || argument == 0) {
    fail_undefined(fmt::format("the function is not defined for {}", argument));
  }
  if (std::isfinite(argument)) {
    fail("overflow: the result is too large for a float");
  }
  return Datum(result);
}

Datum logarithm(Arguments arguments, Heap& heap) {
  const Datum natural = real_function<std::log>(arguments, heap);
  if (arguments.size() == 1) {
    return natural;
  }
  return apply(Operator::divide, natural, real_function<std::log>(arguments.last(1), heap), heap);
}

constexpr auto table = std::to_array<Function>({
    {"abs", 1, 1, absolute},
    {"all", 1, 1, all},
    {"any", 1, 1, any},
    {"bool", 1, 1, to_bool},
    {"float", 1, 1, to_float},
    {"int", 1, 1, to_int},
    {"len", 1, 1, length},
    {"list", 0, 1, to_sequence<Type::list>},
    {"max", 1, max_length, extreme<Operator::greater>},
    {"min", 1, max_length, extreme<Operator::less>},
    {"pow", 2, 2, power},
    {"range", 1, 3, range},
    {"round", 1, 2, round},
    {"str", 1, 1, to_str},
    {"sum", 1, 2, accumulate<Operator::add, 0>},
    {"tuple", 0, 1, to_sequence<Type::tuple>},
    {"math.ceil", 1, 1, whole<std::ceil>},
    {"math.cos", 1, 1, real_function<std::cos>},
    {"math.exp", 1, 1, real_function<std::exp>},
    {"math.floor", 1, 1, whole<std::floor>},
    {"math.gcd", 2, 2, gcd},
    {"math.log", 1, 2, logarithm},
    {"math.log10", 1, 1, real_function<std::log10>},
    {"math.log2", 1, 1, real_function<std::log2>},
    {"math.prod", 1, 1, accumulate<Operator::multiply, 1>},
    {"math.sin", 1, 1, real_function<std::sin>},
    {"math.sqrt", 1, 1, real_function<std::sqrt>},
});

}  // namespace

std::span<const Function> functions() { return table; }

}  // namespace portune::expression
