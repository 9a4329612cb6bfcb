#include "stencil/evaluation/operators.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <stdexcept>
#include <utility>

#include "stencil/evaluation/mapping.hpp"

namespace portune::stencil::host {
namespace {

/// Arithmetic in this type wraps, and is not promoted to one that could overflow.
template <std::integral T>
using Wrapping = std::make_unsigned_t<std::common_type_t<T, unsigned>>;

template <std::integral T>
T integer_quotient(Operator op, T a, T b) {
  if (b == 0 || std::cmp_equal(b, -1)) {
    // The host would trap on the least value.
    return op == Operator::divide ? static_cast<T>(0 - static_cast<Wrapping<T>>(a)) : 0;
  }
  return static_cast<T>(op == Operator::divide ? a / b : a % b);
}

template <std::integral T>
void divide_integers(const Site& site, Operator op, Lanes& left, Lanes& right, Lanes& result) {
  if (!right.uniform() || *right.values<T>() == 0) {
    right.spread();
    for_each_active(site, [&](std::size_t lane) {
      if (right.values<T>()[lane] == 0) {
        site.pass.fault(site.place, lane, "an integer is divided by zero");
      }
    });
  }
  const auto quotient = [op](T a, T b) { return integer_quotient(op, a, b); };
  map_values<T>(site.pass, left.type(), result, quotient, left, right);
}

template <std::integral T>
void apply_to_integers(const Site& site, Operator op, Lanes& left, Lanes& right, Lanes& result) {
  const auto map = [&](auto function) {
    map_values<T>(site.pass, left.type(), result, function, left, right);
  };
  const auto wrap = [&](auto function) {
    map([function](T a, T b) {
      return function(static_cast<Wrapping<T>>(a), static_cast<Wrapping<T>>(b));
    });
  };
  constexpr T count_mask = 8 * sizeof(T) - 1;
  switch (op) {
    case Operator::add:
      wrap(std::plus());
      break;
    case Operator::subtract:
      wrap(std::minus());
      break;
    case Operator::multiply:
      wrap(std::multiplies());
      break;
    case Operator::shift_left:
      map([](T a, T b) { return static_cast<Wrapping<T>>(a) << (b & count_mask); });
      break;
    case Operator::shift_right:
      map([](T a, T b) { return a >> (b & count_mask); });
      break;
    case Operator::bit_and:
      map(std::bit_and());
      break;
    case Operator::bit_or:
      map(std::bit_or());
      break;
    case Operator::bit_xor:
      map(std::bit_xor());
      break;
    default:
      divide_integers<T>(site, op, left, right, result);
  }
}

/// The operands have been aligned.
template <std::floating_point T>
bool gives_magnitude(const Site& site, Operator op, const Lanes& left, const Lanes& right) {
  const std::size_t count = site.pass.lanes(left.uniform() && right.uniform());
  const bool is_square = op == Operator::multiply && left.rough() && right.rough() &&
                         std::equal(left.values<T>(), left.values<T>() + count, right.values<T>());
  return is_square || (op != Operator::subtract && (left.is_magnitude() || right.is_magnitude()) &&
                       left.is_never_negative(site.active) && right.is_never_negative(site.active));
}

template <std::floating_point T>
void apply_to_reals(const Site& site, Operator op, Lanes& left, Lanes& right, Lanes& result) {
  const auto map = [&](auto function) {
    map_balls<T>(site.pass, left.type(), result, function, left, right);
  };
  switch (op) {
    case Operator::add:
      map(std::plus());
      break;
    case Operator::subtract:
      map(std::minus());
      break;
    case Operator::multiply:
      map(std::multiplies());
      break;
    case Operator::divide:
      map(std::divides());
      break;
    default:
      throw std::logic_error("the operator does not apply to reals");
  }
  result.mark_magnitude(gives_magnitude<T>(site, op, left, right));
}

template <class T, class Relation>
void compare_with(const Site& site, Relation relation, Lanes& left, Lanes& right, Lanes& result) {
  if constexpr (std::floating_point<T>) {
    if (left.rough() || right.rough()) {
      left.spread();
      right.spread();
      const Balls<T> a(left);
      const Balls<T> b(right);
      auto* truths = result.overwrite<std::int32_t>(ElementType::int32, false);
      for_each_active(site, [&](std::size_t lane) {
        const int own = relation(a.values[lane], b.values[lane]) ? 1 : 0;
        truths[lane] = overlap(a[lane], b[lane]) ? site.pass.decide(lane, own, 0, 1) : own;
      });
      return;
    }
  }
  map_values<T, std::int32_t>(site.pass, ElementType::int32, result, relation, left, right);
}

/// False if `op` is no comparison.
template <class T>
bool compare_lanes(const Site& site, Operator op, Lanes& left, Lanes& right, Lanes& result) {
  switch (op) {
    case Operator::less:
      compare_with<T>(site, std::less(), left, right, result);
      return true;
    case Operator::less_equal:
      compare_with<T>(site, std::less_equal(), left, right, result);
      return true;
    case Operator::greater:
      compare_with<T>(site, std::greater(), left, right, result);
      return true;
    case Operator::greater_equal:
      compare_with<T>(site, std::greater_equal(), left, right, result);
      return true;
    case Operator::equal:
      compare_with<T>(site, std::equal_to(), left, right, result);
      return true;
    case Operator::not_equal:
      compare_with<T>(site, std::not_equal_to(), left, right, result);
      return true;
    default:
      return false;
  }
}

/// Nothing where C leaves the conversion undefined.
template <std::integral To>
std::optional<To> truncated(double value) {
  using Limits = std::numeric_limits<To>;
  constexpr auto least = static_cast<double>(Limits::min());
  // With 64 bits, the conversion itself rounds up to this.
  constexpr double past_most = static_cast<double>(Limits::max()) + 1;
  if ((value > least - 1 || value == least) && value < past_most) {
    return static_cast<To>(value);
  }
  return std::nullopt;
}

template <std::floating_point From, std::integral To>
void truncate_lanes(const Site& site, Lanes& operand, ElementType type, Lanes& result) {
  if (operand.uniform() && !operand.rough()) {
    if (const std::optional<To> value = truncated<To>(*operand.values<From>())) {
      *result.overwrite<To>(type, true) = *value;
      return;
    }
  }
  operand.spread();
  const Balls<From> balls(operand);
  auto* results = result.overwrite<To>(type, false);
  for_each_active(site, [&](std::size_t lane) {
    const double value = balls.values[lane];
    const std::optional<To> low = truncated<To>(value - balls.radii[lane]);
    const std::optional<To> high = truncated<To>(value + balls.radii[lane]);
    if (!low || !high) {
      site.pass.give_up(lane);
      results[lane] = truncated<To>(value).value_or(0);
    } else {
      results[lane] =
          *low == *high ? *low : site.pass.decide(lane, static_cast<To>(value), *low, *high);
    }
  });
}

template <class From, class To>
void convert_lanes(const Site& site, Lanes& operand, ElementType type, Lanes& result) {
  if constexpr (std::floating_point<From> && std::integral<To>) {
    truncate_lanes<From, To>(site, operand, type, result);
    return;
  } else if constexpr (std::floating_point<From>) {
    if (operand.rough()) {
      const auto resize = [](Ball<From> ball) {
        const auto value = static_cast<To>(ball.value);
        const auto radius = static_cast<To>(ball.radius);
        return ball_of(value, radius == 0 ? 0 : radius + rounding_of(value), radius);
      };
      map_balls<From, To>(site.pass, type, result, resize, operand);
      result.mark_magnitude(operand.is_magnitude());
      return;
    }
  }
  map_values<From, To>(site.pass, type, result, std::identity(), operand);
}

}  // namespace

void apply_unary(const Site& site, Operator op, Lanes& operand, Lanes& result) {
  with_type(operand.type(), [&]<class T>(T) {
    if constexpr (std::floating_point<T>) {
      const auto negate = [](Ball<T> ball) { return Ball<T>{-ball.value, ball.radius}; };
      map_balls<T>(site.pass, operand.type(), result, negate, operand);
    } else {
      const Wrapping<T> carry = op == Operator::negate ? 1 : 0;
      const auto invert = [carry](T value) { return ~static_cast<Wrapping<T>>(value) + carry; };
      map_values<T>(site.pass, operand.type(), result, invert, operand);
    }
  });
}

void apply_binary(const Site& site, Operator op, Lanes& left, Lanes& right, Lanes& result) {
  with_type(left.type(), [&]<class T>(T) {
    if constexpr (sizeof(T) < sizeof(std::int32_t)) {
      throw std::logic_error("an operand was not promoted");
    } else if (!compare_lanes<T>(site, op, left, right, result)) {
      if constexpr (std::floating_point<T>) {
        apply_to_reals<T>(site, op, left, right, result);
      } else {
        apply_to_integers<T>(site, op, left, right, result);
      }
    }
  });
}

void convert(const Site& site, Lanes& operand, ElementType type, Lanes& result) {
  with_type(operand.type(), [&]<class From>(From) {
    with_type(type, [&]<class To>(To) { convert_lanes<From, To>(site, operand, type, result); });
  });
}

Mask extract_true(Pass& pass, Lanes& condition, Mask& lanes) {
  Mask passed;
  with_type(condition.type(), [&]<class T>(T) {
    const T* values = condition.values<T>();
    if constexpr (std::floating_point<T>) {
      if (condition.rough()) {
        condition.spread();
        const Balls<T> balls(condition);
        passed = lanes.extract(pass.run().length, [&](std::size_t lane) {
          const bool own = values[lane] != 0;
          const bool in_doubt = lanes.has(lane) && overlap(balls[lane], Ball<T>{});
          return in_doubt ? pass.decide(lane, own, false, true) : own;
        });
        return;
      }
    }
    if (!condition.uniform()) {
      passed = lanes.extract(pass.run().length, [values](std::size_t i) { return values[i] != 0; });
    } else if (*values != 0) {
      std::swap(passed, lanes);
    }
  });
  return passed;
}

}  // namespace portune::stencil::host
