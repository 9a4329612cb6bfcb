#include "stencil/evaluation/functions.hpp"

#include <algorithm>
#include <bit>

#include "stencil/evaluation/mapping.hpp"

namespace portune::stencil::host {
namespace {

/// OpenCL's widest bound, that of pow, erf and tgamma, and one for the host.
constexpr int library_roundings = 17;

template <std::integral T>
void call_on_integers(const Site& site, Builtin builtin, const BuiltinOperands& operands,
                      Lanes& result) {
  using Bits = std::make_unsigned_t<T>;
  const auto map = [&](auto function) {
    map_values<T>(site.pass, operands[0]->type(), result, function, *operands[0], *operands[1],
                  *operands[2]);
  };
  switch (builtin) {
    case Builtin::abs:
      map([](T a, T, T) { return a > 0 ? static_cast<Bits>(a) : 0U - static_cast<Bits>(a); });
      break;
    case Builtin::clamp:
      map([](T a, T low, T high) { return std::min(std::max(a, low), high); });
      break;
    case Builtin::clz:
      map([](T a, T, T) { return std::countl_zero(static_cast<Bits>(a)); });
      break;
    case Builtin::max:
      map([](T a, T b, T) { return std::max(a, b); });
      break;
    case Builtin::min:
      map([](T a, T b, T) { return std::min(a, b); });
      break;
    default:
      map([](T a, T, T) { return std::popcount(static_cast<Bits>(a)); });
  }
}

/// `a` if it is preferred or `b` is a NaN, and otherwise `b`.
template <class T>
Ball<T> pick_ball(bool preferred, Ball<T> a, Ball<T> b) {
  const bool first = preferred || b.value != b.value;
  const T own_radius = first ? a.radius : b.radius;
  return {first ? a.value : b.value, overlap(a, b) ? a.radius + b.radius : own_radius};
}

template <class T>
Ball<T> root_of(Ball<T> a, bool is_magnitude) {
  const T root = std::sqrt(a.value);
  const T scaled = a.radius == 0 ? 0 : a.radius / root;
  const T radius = ball_of(root, scaled + root_roundings * rounding_of(root), a.radius).radius;
  if (overlap(a, Ball<T>{})) {
    // Any other operand may be negative on a device.
    return {root, is_magnitude ? std::sqrt(a.value + a.radius) : any_distance<T>};
  }
  return {root, radius};
}

template <class T>
Ball<T> fused(Ball<T> a, Ball<T> b, Ball<T> c) {
  // The radius of the two separate operations covers the fused one.
  return {std::fma(a.value, b.value, c.value), (a * b + c).radius};
}

/// Functions that are constant between their jumps.
bool is_stepwise(Builtin builtin) {
  constexpr std::array stepwise = {Builtin::ceil,  Builtin::floor,   Builtin::rint,
                                   Builtin::round, Builtin::trunc,   Builtin::sign,
                                   Builtin::step,  Builtin::signbit, Builtin::isfinite,
                                   Builtin::isinf, Builtin::isnan};
  return std::ranges::count(stepwise, builtin) > 0;
}

template <class T, class Result>
void call_stepwise(const Site& site, Builtin builtin, const BuiltinOperands& operands,
                   ElementType type, Lanes& result) {
  const auto function = [on_reals = info(builtin).on_reals](double first, double second) {
    return static_cast<Result>(on_reals(first, second, 0));
  };
  Lanes& first = *operands[0];
  Lanes& second = *operands[1];
  if (!first.rough() && !second.rough()) {
    map_values<T, Result>(site.pass, type, result, function, first, second);
    return;
  }
  first.spread();
  second.spread();
  auto* results = result.overwrite<Result>(type, false);
  for_each_active(site, [&](std::size_t lane) {
    const Ball<T> a = Balls<T>(first)[lane];
    const Ball<T> b = Balls<T>(second)[lane];
    results[lane] = function(a.value, b.value);
    if (!std::isfinite(a.radius + b.radius)) {
      site.pass.give_up(lane);
    } else if (a.radius + b.radius > 0) {
      // Only `step` has a second operand, and it pulls against the first.
      const Result low = function(double{a.value} - a.radius, double{b.value} + b.radius);
      const Result high = function(double{a.value} + a.radius, double{b.value} - b.radius);
      if (low != high) {
        results[lane] = site.pass.decide(lane, results[lane], low, high);
      }
    }
  });
}

/// What a device's own error is relative to, beside the result.
double error_floor(Builtin builtin) {
  // OpenCL bounds the first two absolutely or not at all, and the host's others lose their zeros.
  constexpr std::array absolute = {Builtin::lgamma, Builtin::smoothstep, Builtin::sinpi,
                                   Builtin::cospi};
  return std::ranges::count(absolute, builtin) > 0 ? 1 : 0;
}

/// Whether a device must round the true result correctly.
bool is_exact(Builtin builtin) {
  constexpr std::array exact = {Builtin::copysign, Builtin::fdim, Builtin::fmod,
                                Builtin::remainder};
  return std::ranges::count(exact, builtin) > 0;
}

/// Any other function: its radius comes from trying the ends of each operand's.
template <class T>
class ProbedFunction {
 public:
  explicit ProbedFunction(Builtin builtin)
      : m_info(info(builtin)), m_floor(error_floor(builtin)), m_exact(is_exact(builtin)) {}

  Ball<T> operator()(Ball<T> a, Ball<T> b, Ball<T> c) const {
    const double centre = m_info.on_reals(a.value, b.value, c.value);
    const std::array balls = {a, b, c};
    double moved = 0;
    for (std::size_t i = 0; i < static_cast<std::size_t>(m_info.arity); ++i) {
      moved += balls[i].radius == 0 ? 0 : movement(balls, i, centre);
    }
    const auto value = static_cast<T>(centre);
    if (m_exact && moved == 0) {
      return {value, 0};
    }
    if (!std::isfinite(value)) {
      return {value, moved == 0 && std::isfinite(a.radius + b.radius) ? 0 : any_distance<T>};
    }
    const T own = library_roundings * rounding_of(static_cast<T>(std::abs(centre) + m_floor));
    return {value, static_cast<T>(moved) + own};
  }

 private:
  [[nodiscard]] double movement(const std::array<Ball<T>, 3>& balls, std::size_t moved,
                                double centre) const {
    if (!std::isfinite(balls[moved].radius)) {
      return any_distance<double>;
    }
    double furthest = 0;
    for (const double side : {-1, 1}) {
      std::array<double, 3> at = {balls[0].value, balls[1].value, balls[2].value};
      at[moved] += side * balls[moved].radius;
      const double value = m_info.on_reals(at[0], at[1], at[2]);
      if (std::isnan(value) != std::isnan(centre)) {
        return any_distance<double>;
      }
      furthest = std::fmax(furthest, std::abs(value - centre));
    }
    // A large value that moves by its own size may be next to a pole, between the ends.
    return std::abs(centre) > 1 && furthest > std::abs(centre) / 2 ? any_distance<double>
                                                                   : furthest;
  }

  const BuiltinInfo& m_info;
  double m_floor;
  bool m_exact;
};

template <class T>
void scale_by_exponent(const Site& site, Lanes& real, Lanes& exponent, Lanes& result) {
  const bool uniform = Pass::align(real, exponent);
  const auto scale = [](T value, std::int32_t power) { return std::ldexp(value, power); };
  const std::size_t count = site.pass.lanes(uniform);
  const auto* powers = exponent.values<std::int32_t>();
  map_arrays(count, scale, result.overwrite<T>(real.type(), uniform), real.values<T>(), powers);
  if (real.rough()) {
    map_arrays(count, scale, result.roughen<T>(), real.radii<T>(), powers);
  }
}

template <class T>
bool yields_magnitude(const Site& site, Builtin builtin, const Lanes& first, const Lanes& second) {
  switch (builtin) {
    case Builtin::fabs:
    case Builtin::fdim:
    case Builtin::hypot:
    case Builtin::sqrt:
      return true;
    case Builtin::fmax:
      return first.is_never_negative(site.active) || second.is_never_negative(site.active);
    case Builtin::fmin:
      return first.is_never_negative(site.active) && second.is_never_negative(site.active);
    case Builtin::pow:
      return second.uniform() && !second.rough() && std::fmod(*second.values<T>(), 2) == 0;
    default:
      return false;
  }
}

template <std::floating_point T>
void call_on_reals(const Site& site, Builtin builtin, const BuiltinOperands& operands,
                   Lanes& result) {
  using B = Ball<T>;
  const ElementType type = operands[0]->type();
  const auto map = [&](auto function) {
    map_balls<T>(site.pass, type, result, function, *operands[0], *operands[1], *operands[2]);
  };
  switch (builtin) {
    case Builtin::fabs:
      map([](B a, B, B) { return B{std::abs(a.value), a.radius}; });
      break;
    case Builtin::fmin:
      map([](B a, B b, B) { return pick_ball(a.value < b.value, a, b); });
      break;
    case Builtin::fmax:
      map([](B a, B b, B) { return pick_ball(a.value > b.value, a, b); });
      break;
    case Builtin::sqrt:
      map([safe = operands[0]->is_magnitude()](B a, B, B) { return root_of(a, safe); });
      break;
    case Builtin::fma:
      map([](B a, B b, B c) { return fused(a, b, c); });
      break;
    case Builtin::mix:
      map([](B a, B b, B share) { return a + (b - a) * share; });
      break;
    case Builtin::ldexp:
      scale_by_exponent<T>(site, *operands[0], *operands[1], result);
      break;
    default:
      if (info(builtin).signature == Signature::test_of_real) {
        call_stepwise<T, std::int32_t>(site, builtin, operands, ElementType::int32, result);
      } else if (is_stepwise(builtin)) {
        call_stepwise<T, T>(site, builtin, operands, type, result);
      } else {
        map(ProbedFunction<T>(builtin));
      }
  }
  result.mark_magnitude(yields_magnitude<T>(site, builtin, *operands[0], *operands[1]));
}

}  // namespace

void apply_builtin(const Site& site, Builtin builtin, const BuiltinOperands& operands,
                   Lanes& result) {
  with_type(operands[0]->type(), [&]<class T>(T) {
    if constexpr (std::floating_point<T>) {
      call_on_reals<T>(site, builtin, operands, result);
    } else {
      call_on_integers<T>(site, builtin, operands, result);
    }
  });
}

}  // namespace portune::stencil::host
