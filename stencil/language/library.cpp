#include "stencil/language/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/support/text.hpp"

namespace portune::stencil {
namespace {

/// One call of a library function, and the ways to reduce it.
class LibraryCall {
 public:
  LibraryCall(Builder& build, std::string_view name, const OperandMaker& operands, Place place)
      : m_build(build), m_name(name), m_make_operands(operands), m_place(place) {}

  std::optional<Expression> reduced() {
    if (m_name.starts_with("convert_")) {
      return conversion();
    }
    // Approximate variants would differ between devices, so they get the precise function.
    for (const std::string_view prefix : {"", "native_", "half_", "__"}) {
      if (!m_name.starts_with(prefix)) {
        continue;
      }
      const std::string_view stem = m_name.substr(prefix.size());
      m_single = !prefix.empty();
      if (std::optional<Expression> result = by_name(stem)) {
        return result;
      }
      m_single = true;
      if (auto result =
              stem.ends_with('f') ? by_name(stem.substr(0, stem.size() - 1)) : std::nullopt) {
        return result;
      }
    }
    return std::nullopt;
  }

  struct Composite {
    std::size_t arity;
    Expression (*reduce)(LibraryCall& call);
  };
  static const std::map<std::string_view, Composite>& composites();

 private:
  std::optional<Expression> by_name(std::string_view name) {
    static const std::map<std::string_view, std::string_view> synonyms{
        {"labs", "abs"}, {"llabs", "abs"}, {"nearbyint", "rint"}, {"powr", "pow"},
        {"pown", "pow"}, {"lerp", "mix"},  {"llround", "lround"}, {"llrint", "lrint"}};
    name = synonyms.contains(name) ? synonyms.at(name) : name;
    if (const std::optional<Builtin> builtin = find_builtin(name)) {
      check_operands(static_cast<std::size_t>(info(*builtin).arity));
      return info(*builtin).signature == Signature::integers ? on_any_type(*builtin)
                                                             : on_reals(*builtin);
    }
    if (const auto found = composites().find(name); found != composites().end()) {
      check_operands(found->second.arity);
      return found->second.reduce(*this);
    }
    return std::nullopt;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    m_build.source().refuse(m_place, fmt::format("'{}' {}", m_name, cause));
  }

  void check_operands(std::size_t arity) {
    m_operands = m_make_operands();
    if (m_operands.size() != arity) {
      refuse(fmt::format("takes {} argument(s), not {}", arity, m_operands.size()));
    }
  }

  /// Not promoted.
  [[nodiscard]] ElementType widest() const {
    return std::ranges::max_element(m_operands, {}, &Expression::type)->type;
  }

  /// The widest real among the operands, as in OpenCL; with integers alone a double, as in C.
  [[nodiscard]] ElementType real_type() const {
    if (m_single) {
      return ElementType::float32;
    }
    return is_integer(widest()) ? ElementType::float64 : widest();
  }

  [[nodiscard]] ElementType integer_type(int most_bits = 64) const {
    if (!is_integer(widest()) || bits_of(widest()) > most_bits) {
      refuse(fmt::format("needs integers of at most {} bits", most_bits));
    }
    return widest();
  }

  Expression take(std::size_t i) { return std::move(m_operands[i]); }
  Expression take(std::size_t i, ElementType type) { return m_build.convert(take(i), type); }

  /// For an operand that the reduction needs more than once.
  Expression again(std::size_t i) {
    if (may_have_effects(m_operands[i])) {
      refuse("needs this argument in a variable first");
    }
    return m_build.copy(m_operands[i]);
  }

  Expression apply(Operator op, Expression left, Expression right) {
    return m_build.binary(op, std::move(left), std::move(right), m_place);
  }

  template <class... Operands>
  Expression apply(Builtin builtin, ElementType type, Operands... operands) {
    return m_build.builtin(builtin, type, operand_list(std::move(operands)...), m_place);
  }

  Expression number(const TypedNumber& value) { return m_build.literal(value, m_place); }
  Expression number(std::int64_t value) { return m_build.integer(value, m_place); }

  Expression on_reals(Builtin builtin) {
    const ElementType type = real_type();
    return m_build.builtin(builtin, type, std::move(m_operands), m_place);
  }

  Expression real_clamp(ElementType type, Expression value, Expression low, Expression high) {
    return apply(Builtin::fmin, type, apply(Builtin::fmax, type, std::move(value), std::move(low)),
                 std::move(high));
  }

  Expression on_any_type(Builtin builtin) {
    if (builtin == Builtin::clz || builtin == Builtin::popcount) {
      const ElementType type = integer_type();
      return apply(builtin, type, take(0));
    }
    if (const ElementType type = promoted(widest()); is_integer(type) && !m_single) {
      return m_build.builtin(builtin, type, std::move(m_operands), m_place);
    }
    if (builtin == Builtin::clamp) {
      const ElementType type = real_type();
      return real_clamp(type, take(0), take(1), take(2));
    }
    if (builtin == Builtin::abs) {
      return on_reals(Builtin::fabs);
    }
    return on_reals(builtin == Builtin::min ? Builtin::fmin : Builtin::fmax);
  }

  /// Of two integers, in a type that holds the exact sum or difference.
  Expression exactly(Operator op) {
    const ElementType wide =
        bits_of(integer_type(32)) < 32 ? ElementType::int32 : ElementType::int64;
    return apply(op, take(0, wide), take(1, wide));
  }

  /// From one integer type to another.
  Expression saturated(Expression value, ElementType type) {
    const ElementType from = promoted(value.type);
    if (approximate(lowest_of(value.type)) < approximate(lowest_of(type))) {
      value = apply(Builtin::max, from, std::move(value), number(lowest_of(type)));
    }
    if (approximate(highest_of(from)) > approximate(highest_of(type))) {
      value = apply(Builtin::min, from, std::move(value), number(highest_of(type)));
    }
    return m_build.convert(std::move(value), type);
  }

  Expression saturating(Operator op) {
    const ElementType type = widest();
    return saturated(exactly(op), type);
  }

  Expression halving(std::int64_t rounding) {
    const ElementType type = widest();
    Expression sum = apply(Operator::add, exactly(Operator::add), number(rounding));
    return m_build.convert(apply(Operator::shift_right, std::move(sum), number(1)), type);
  }

  /// Of the real operand, once it is rounded. A NaN gives 0.
  Expression saturated_real(ElementType type) {
    if (bits_of(type) == 64) {
      refuse("is not available for reals: use clamp");
    }
    const ElementType from = widest();
    std::optional<Expression> is_nan;
    if (is_signed(type)) {
      is_nan = apply(Builtin::isnan, from, again(0));
    }
    // A float cannot hold the highest 32-bit integers, so those are clamped once more as longs.
    Expression value = real_clamp(from, take(0), number(lowest_of(type)), number(highest_of(type)));
    if (bits_of(type) == 32) {
      value = saturated(m_build.convert(std::move(value), ElementType::int64), type);
    }
    if (is_nan) {
      value = m_build.conditional(std::move(*is_nan), number(0), std::move(value), m_place);
    }
    return m_build.convert(std::move(value), type);
  }

  /// convert_TYPE[_sat][_rte|_rtz|_rtp|_rtn]
  std::optional<Expression> conversion() {
    static const std::map<std::string_view, Builtin> roundings{{"rte", Builtin::rint},
                                                               {"rtz", Builtin::trunc},
                                                               {"rtp", Builtin::ceil},
                                                               {"rtn", Builtin::floor}};
    const std::vector<std::string_view> words = split(m_name, '_');
    auto type = ElementType::int8;
    while (type != ElementType::float64 && spelling(type) != words[1]) {
      type = static_cast<ElementType>(static_cast<int>(type) + 1);
    }
    const bool saturates = words.size() > 2 && words[2] == "sat";
    const bool rounds = roundings.contains(words.back());
    if (spelling(type) != words[1] || type == ElementType::float16 ||
        words.size() != 2U + (saturates ? 1U : 0U) + (rounds ? 1U : 0U) ||
        (!is_integer(type) && words.size() > 2 && m_name.substr(m_name.find('_', 8)) != "_rte")) {
      return std::nullopt;
    }
    check_operands(1);
    const bool from_real = !is_integer(widest());
    if (rounds && from_real && is_integer(type)) {
      m_operands = operand_list(on_reals(roundings.at(words.back())));
    }
    if (!saturates) {
      return take(0, type);
    }
    return from_real ? saturated_real(type) : saturated(take(0), type);
  }

  Expression multiply_add(ElementType type) {
    return apply(Operator::add, apply(Operator::multiply, take(0, type), take(1, type)),
                 take(2, type));
  }

  Builder& m_build;
  std::string_view m_name;
  const OperandMaker& m_make_operands;
  std::vector<Expression> m_operands;
  Place m_place;
  /// Whether the spelling asks for floats, as `sqrtf` does.
  bool m_single = false;
};

const std::map<std::string_view, LibraryCall::Composite>& LibraryCall::composites() {
  using Call = LibraryCall;
  static const std::map<std::string_view, Composite> all{
      {"mad", {3, [](Call& c) { return c.multiply_add(c.real_type()); }}},
      {"mad24", {3, [](Call& c) { return c.multiply_add(promoted(c.integer_type(32))); }}},
      {"mul24",
       {2,
        [](Call& c) {
          const ElementType type = promoted(c.integer_type(32));
          return c.apply(Operator::multiply, c.take(0, type), c.take(1, type));
        }}},
      {"divide",
       {2,
        [](Call& c) {
          const ElementType type = c.real_type();
          return c.apply(Operator::divide, c.take(0, type), c.take(1, type));
        }}},
      {"recip",
       {1,
        [](Call& c) { return c.apply(Operator::divide, c.number(1), c.take(0, c.real_type())); }}},
      {"saturate",
       {1,
        [](Call& c) {
          const ElementType type = c.real_type();
          return c.real_clamp(type, c.take(0), c.number(0), c.number(1));
        }}},
      {"lround",
       {1,
        [](Call& c) { return c.m_build.convert(c.on_reals(Builtin::round), ElementType::int64); }}},
      {"lrint",
       {1,
        [](Call& c) { return c.m_build.convert(c.on_reals(Builtin::rint), ElementType::int64); }}},
      {"select",
       {3,
        [](Call& c) {
          if (may_have_effects(c.m_operands[0]) || may_have_effects(c.m_operands[1])) {
            c.refuse("needs its first two arguments in variables first");
          }
          return c.m_build.conditional(c.take(2), c.take(1), c.take(0), c.m_place);
        }}},
      {"abs_diff",
       {2,
        [](Call& c) {
          const ElementType type = unsigned_type(c.widest());
          Expression difference = c.exactly(Operator::subtract);
          const ElementType wide = difference.type;
          return c.m_build.convert(c.apply(Builtin::abs, wide, std::move(difference)), type);
        }}},
      {"add_sat", {2, [](Call& c) { return c.saturating(Operator::add); }}},
      {"sub_sat", {2, [](Call& c) { return c.saturating(Operator::subtract); }}},
      {"hadd", {2, [](Call& c) { return c.halving(0); }}},
      {"rhadd", {2, [](Call& c) { return c.halving(1); }}},
  };
  return all;
}

}  // namespace

std::optional<Expression> library_call(Builder& build, const std::string& name,
                                       const OperandMaker& operands, Place place) {
  return LibraryCall(build, name, operands, place).reduced();
}

std::vector<std::string> library_functions() {
  std::vector<std::string> names;
  for (int i = 0; i <= static_cast<int>(Builtin::signbit); ++i) {
    names.emplace_back(info(static_cast<Builtin>(i)).name);
  }
  for (const auto& composite : LibraryCall::composites()) {
    names.emplace_back(composite.first);
  }
  return names;
}

}  // namespace portune::stencil
