#include "stencil/codegen/unrolling.hpp"

#include <algorithm>
#include <set>

#include "core/support/overloaded.hpp"

namespace portune::stencil::codegen {
namespace {

/// In nodes. It admits a 15x15 convolution, and keeps a build to seconds.
constexpr std::int64_t largest_unrolled_loop = 6000;
constexpr std::int64_t largest_partial_factor = 8;
/// Further loops are left to the compiler, so that a search has a chance.
constexpr std::size_t most_unroll_choices = 12;
/// Keeps sums from overflowing, however often helpers call each other.
constexpr std::int64_t boundless_size = std::int64_t{1} << 40;

/// Of a piece of code.
struct Bulk {
  std::int64_t size = 0;
  bool has_pixels = false;
  /// Its outermost loops that have a choice.
  std::set<std::size_t> loops;

  void add(const Bulk& other) {
    size = std::min(size + other.size, boundless_size);
    has_pixels |= other.has_pixels;
    loops.insert(other.loops.begin(), other.loops.end());
  }
};

class UnrollPlanner {
 public:
  UnrollPlanner(const Stencil& stencil, const Analysis& analysis, Names& names)
      : m_stencil(stencil), m_analysis(analysis), m_names(names) {}

  Unrolling plan() {
    for (const Function& function : m_stencil.functions) {
      m_functions.push_back(bulk_of(function.body));
    }
    m_unrolling.size = m_functions.back().size;
    return std::move(m_unrolling);
  }

 private:
  [[nodiscard]] Bulk bulk_of(const Expression& whole) const {
    Bulk bulk;
    for_each_expression(whole, [&](const Expression& expression) {
      bulk.add({.size = 1, .has_pixels = expression.kind == Expression::Kind::pixel});
      if (expression.kind == Expression::Kind::call) {
        bulk.add(m_functions[expression.function]);
      }
    });
    return bulk;
  }

  [[nodiscard]] Bulk bulk_of(const std::optional<Expression>& expression) const {
    return expression ? bulk_of(*expression) : Bulk{};
  }

  Bulk bulk_of(const Block& block) {
    Bulk bulk;
    const auto add = [&](const auto&... pieces) { (bulk.add(this->bulk_of(pieces)), ...); };
    const Overloaded add_node{
        [&](const Declare& node) { std::ranges::for_each(node.values, add); },
        [&](const Evaluate& node) { add(node.expression); },
        [&](const Block& node) { add(node); },
        [&](const If& node) { add(node.condition, node.then, node.otherwise); },
        [&](const Loop& node) { add(node.start, node); },
        [&](const Switch& node) {
          add(node.value);
          std::ranges::for_each(node.cases, add, &Case::body);
        },
        [&](const Return& node) { add(node.value); },
        [](const auto& /*jump*/) {}};
    for (const Statement& statement : block.statements) {
      std::visit(add_node, statement.node);
    }
    return bulk;
  }

  Bulk bulk_of(const Loop& loop) {
    Bulk body = bulk_of(loop.body);
    const std::optional<CountedLoop>& counted = m_analysis.loops[loop.id];
    if (!counted) {
      body.add(bulk_of(loop.condition));
      body.add(bulk_of(loop.step));
    }
    const std::int64_t trips = counted ? std::max<std::int64_t>(counted->trips, 1) : 0;
    const std::vector<std::int64_t> factors = factors_for(trips, body.size);
    m_unrolling.frees_all_pixels &= !body.has_pixels || factors.back() == trips;
    if (factors.size() > 1) {
      m_unrolling.loops[loop.id] = {
          m_names.claim("unroll_" + m_stencil.variables[counted->counter].name),
          factors,
          {body.loops.begin(), body.loops.end()},
          body.has_pixels};
      body.loops = {loop.id};
    }
    body.size *= factors.back();
    return body;
  }

  [[nodiscard]] std::vector<std::int64_t> factors_for(std::int64_t trips, std::int64_t size) const {
    std::vector<std::int64_t> factors{1};
    const std::int64_t most = m_unrolling.loops.size() < most_unroll_choices
                                  ? largest_unrolled_loop / std::max<std::int64_t>(size, 1)
                                  : 1;
    for (std::int64_t factor = 2; factor <= std::min(trips, most); ++factor) {
      if (factor == trips || (factor <= largest_partial_factor && trips % factor == 0)) {
        factors.push_back(factor);
      }
    }
    return factors;
  }

  const Stencil& m_stencil;
  const Analysis& m_analysis;
  Names& m_names;
  std::vector<Bulk> m_functions;
  Unrolling m_unrolling;
};

}  // namespace

Unrolling plan_unrolling(const Stencil& stencil, const Analysis& analysis, Names& names) {
  return UnrollPlanner(stencil, analysis, names).plan();
}

}  // namespace portune::stencil::codegen
