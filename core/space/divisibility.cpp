#include "core/space/divisibility.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace portune::space {

using expression::Form;
using expression::Node;
using expression::Operator;

namespace {

bool is_zero(const Node& node) {
  return node.form == Form::constant && Interval::of(node.constant).is_always_false();
}

bool are_same(const Node& one, const Node& other) {
  if (one.form == Form::constant && other.form == Form::constant) {
    return one.constant.is_integer() && other.constant.is_integer() &&
           one.constant.integer() == other.constant.integer();
  }
  return one.form == other.form && one.op == other.op && one.slot == other.slot &&
         one.function == other.function &&
         std::ranges::equal(one.operands, other.operands, are_same);
}

/// The `a // b` in `product`, if that is `a // b * b` or `b * (a // b)` and `dividend` is `a`.
const Node* undone_division(const Node& product, const Node& dividend) {
  for (std::size_t side = 0; side < 2 && product.is(Operator::multiply); ++side) {
    const Node& quotient = product.operands[side];
    if (quotient.is(Operator::floor_divide) && are_same(quotient.operands[0], dividend) &&
        are_same(quotient.operands[1], product.operands[1 - side])) {
      return &quotient;
    }
  }
  return nullptr;
}

/// The `%` or `//` that the clause requires to leave no remainder.
const Node* exact_division(const Node& clause) {
  if (clause.is(Operator::logical_not) && clause.operands[0].is(Operator::modulo)) {
    return &clause.operands.front();
  }
  for (std::size_t side = 0; side < 2 && clause.is(Operator::equal); ++side) {
    const Node& one = clause.operands[side];
    const Node& other = clause.operands[1 - side];
    if (one.is(Operator::modulo) && is_zero(other)) {
      return &one;
    }
    if (const Node* division = undone_division(one, other)) {
      return division;
    }
  }
  return nullptr;
}

void collect_factors(const Node& node, std::vector<const Node*>& factors) {
  if (node.is(Operator::multiply)) {
    collect_factors(node.operands[0], factors);
    collect_factors(node.operands[1], factors);
  } else {
    factors.push_back(&node);
  }
}

/// A product as far as a box knows it.
struct Factored {
  /// The magnitude of the factors that have one value.
  std::int64_t known = 1;
  /// How many factors are the variable in question, and how many others are not known.
  std::size_t variable = 0;
  std::size_t open = 0;
};

Factored factored(std::span<const Node* const> factors, std::size_t variable, const Box& box) {
  Factored result;
  Interval known{1, 1, Interval::Kind::integer};
  for (const Node* factor : factors) {
    if (factor->form == Form::variable && factor->slot == variable) {
      ++result.variable;
    } else if (const Interval next = apply(Operator::multiply, known, box.bounds(*factor));
               next.is_point()) {
      known = next;
    } else {
      ++result.open;
    }
  }
  result.known = static_cast<std::int64_t>(std::abs(known.low));
  return result;
}

bool meets(std::int64_t value, const Demand& demand) {
  if (demand.kind == Demand::Kind::multiple) {
    return value % demand.number == 0;
  }
  return demand.kind == Demand::Kind::divisor && value != 0 && demand.number % value == 0;
}

/// The first rank whose value is at least `target`, given that the one at `from` is not above it.
std::size_t seek(std::span<const std::int64_t> values, std::size_t from, std::int64_t target) {
  // Values are distinct, so this is the furthest it can be, and where it is in a plain range.
  const auto gap = static_cast<std::size_t>(target - values[from]);
  if (gap < values.size() - from && values[from + gap] == target) {
    return from + gap;
  }
  const auto rest = values.subspan(from, std::min(gap, values.size() - from));
  return from + static_cast<std::size_t>(std::ranges::lower_bound(rest, target) - rest.begin());
}

void select_multiples(std::int64_t number, std::span<const std::int64_t> values,
                      std::vector<Rank>& ranks, Budget& budget) {
  for (std::size_t rank = 0; rank < values.size(); budget.spend(1)) {
    const std::int64_t remainder = values[rank] % number;
    if (remainder == 0) {
      ranks.push_back(static_cast<Rank>(rank));
    }
    rank = seek(values, rank, values[rank] - remainder + (remainder < 0 ? 0 : number));
  }
}

void select_divisors(std::int64_t number, std::span<const std::int64_t> values,
                     std::vector<Rank>& ranks, Budget& budget) {
  const auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(number)));
  std::size_t rank = 0;
  for (; rank < values.size() && (values[rank] <= root || std::ssize(values) <= root); ++rank) {
    if (values[rank] != 0 && number % values[rank] == 0) {
      ranks.push_back(static_cast<Rank>(rank));
    }
  }
  budget.spend(rank);
  // Above the root there are fewer quotients than values to try.
  for (std::int64_t quotient = root; quotient > 0 && rank < values.size(); --quotient) {
    budget.spend(1);
    if (number % quotient == 0 && number / quotient >= values[rank]) {
      rank = seek(values, rank, number / quotient);
      if (rank < values.size() && values[rank] == number / quotient) {
        ranks.push_back(static_cast<Rank>(rank));
      }
    }
  }
}

}  // namespace

void select(std::span<const Demand> demands, std::span<const std::int64_t> values,
            std::vector<Rank>& ranks, Budget& budget) {
  const Demand& strictest = *std::ranges::min_element(demands, {}, [](const Demand& demand) {
    return std::pair(demand.kind,
                     demand.kind == Demand::Kind::multiple ? -demand.number : demand.number);
  });
  ranks.clear();
  if (strictest.kind == Demand::Kind::multiple) {
    select_multiples(strictest.number, values, ranks, budget);
  } else if (strictest.kind == Demand::Kind::divisor) {
    select_divisors(strictest.number, values, ranks, budget);
  }
  for (const Demand& demand : demands) {
    if (&demand != &strictest) {
      budget.spend(ranks.size());
      std::erase_if(ranks, [&](Rank rank) { return !meets(values[rank], demand); });
    }
  }
}

std::optional<Divisibility> Divisibility::match(const Node& clause, const Box& whole) {
  const Node* division = exact_division(clause);
  if (division == nullptr || !std::ranges::all_of(division->operands, [&](const Node& operand) {
        return whole.bounds(operand).is_integer();
      })) {
    return std::nullopt;
  }
  Divisibility found;
  collect_factors(division->operands[0], found.m_dividend_factors);
  collect_factors(division->operands[1], found.m_divisor_factors);
  return found;
}

std::optional<Demand> Divisibility::demand_on(std::size_t variable, const Box& box) const {
  const Factored dividend = factored(m_dividend_factors, variable, box);
  if (dividend.open > 0 || dividend.variable > 1) {
    return std::nullopt;
  }
  const Factored divisor = factored(m_divisor_factors, variable, box);
  if (divisor.known == 0 || (dividend.variable == 0 && dividend.known % divisor.known != 0)) {
    return Demand{.kind = Demand::Kind::impossible};
  }
  if (dividend.variable == 1) {
    const std::int64_t step = divisor.known / std::gcd(dividend.known, divisor.known);
    return Demand{Demand::Kind::multiple, step, divisor.open + divisor.variable == 0};
  }
  if (divisor.variable > 0 && dividend.known != 0) {
    return Demand{Demand::Kind::divisor, dividend.known / divisor.known,
                  divisor.open == 0 && divisor.variable == 1};
  }
  return std::nullopt;
}

}  // namespace portune::space
