#include <algorithm>

#include "stencil/analysis/interpreter.hpp"
#include "stencil/analysis/transfer.hpp"

namespace portune::stencil::abstract {
namespace {

/// Following a loop trip by trip keeps `n++` and `s *= 2` exact. It stops at either of these.
constexpr std::int64_t most_followed_trips = 256;
constexpr std::size_t work_for_following = 300'000;

/// `distance` is from the start to the bound.
std::optional<std::int64_t> trips_to_cover(std::int64_t distance, Operator test,
                                           std::int64_t step) {
  if (step < 0) {
    return trips_to_cover(-distance, mirrored(test), -step);
  }
  if (step > 0 && (test == Operator::less || test == Operator::less_equal)) {
    return (std::max<std::int64_t>(distance + (test == Operator::less ? 0 : 1), 0) + step - 1) /
           step;
  }
  if (step > 0 && test == Operator::not_equal && distance >= 0 && distance % step == 0) {
    return distance / step;
  }
  return std::nullopt;
}

/// How far the counter moves from its start in that many steps.
Interval travel(const CountedLoop& loop, std::int64_t steps) {
  return hull(point(0), point(static_cast<double>(steps)) * point(static_cast<double>(loop.step)));
}

/// Keeps the counter of a loop that is not followed trip by trip to the values that it takes.
void confine(State& state, const CountedLoop& loop, const Value& start, std::int64_t steps) {
  Value counter = ideal(Operator::add, start, {.range = travel(loop, steps)});
  if (const Cells* cells = state.find(loop.counter)) {
    const Interval range = meet(counter.range, cells->front().range);
    counter.range = range.is_empty() ? counter.range : range;
    counter.affine = cells->front().affine;
  }
  state.set(loop.counter, {counter});
}

}  // namespace

void Interpreter::repeat(const Loop& loop, Place place) {
  for (const Statement& statement : loop.start.statements) {
    execute(statement);
  }
  if (!m_state.alive) {
    return;
  }
  const bool certain = m_state.certain;
  const std::size_t jumps = m_jumps;
  const std::size_t returns = m_returns;
  const std::optional<CountedLoop> counted =
      m_forms.of(loop) ? count(*m_forms.of(loop)) : std::nullopt;
  note_loop(loop, counted);

  State outer_broken = std::exchange(m_broken, State());
  State outer_continued = std::exchange(m_continued, State());
  State left;
  if (counted) {
    m_counters.push_back(counted->counter);
  }
  iterate(loop, counted, left);
  merge(left, std::exchange(m_broken, std::move(outer_broken)));
  m_continued = std::move(outer_continued);
  m_state = std::move(left);
  if (counted) {
    m_counters.pop_back();
    m_state.forget(counted->counter);
    m_returned.forget(counted->counter);
  }
  leave_scope(loop.start);

  if (m_returns == returns) {
    if (certain && !m_state.alive) {
      m_stencil.source.refuse(place, "this loop never ends");
    }
    m_jumps = jumps;
    m_state.certain = certain;
  }
}

void Interpreter::iterate(const Loop& loop, const std::optional<CountedLoop>& counted,
                          State& left) {
  const Value start = counted ? read(counted->counter) : Value();
  const bool is_long = counted && counted->trips > most_followed_trips;
  bool follows = true;
  const auto confine_counter = [&](std::int64_t steps_left) {
    if (counted && !follows) {
      confine(m_state, *counted, start, counted->trips - steps_left);
    }
  };
  if (!loop.tests_first) {
    run_body(loop);
  }
  for (std::int64_t trip = 0; m_state.alive; ++trip) {
    const State head = copy_of_state();
    if (counted) {
      Value counter = read(counted->counter);
      counter.affine = Affine{.factors = {{counted->counter, 1}}};
      m_state.set(counted->counter, {counter});
    }
    if (loop.condition) {
      Ways ways = divide(*loop.condition);
      merge(left, std::move(ways.no));
      m_state = std::move(ways.yes);
    }
    confine_counter(1);
    run_body(loop);
    if (counted) {
      m_state.forget(counted->counter);
    }
    confine_counter(0);
    std::optional<State> wider = m_state.alive ? widened(head, m_state) : std::nullopt;
    if (!wider) {
      return;
    }
    // The first trip always stands alone, so that what it writes counts as surely written.
    follows = trip == 0 || (!is_long && trip < most_followed_trips && m_work < work_for_following);
    if (!follows) {
      m_state = std::move(*wider);
      confine_counter(0);
    }
  }
}

void Interpreter::run_body(const Loop& loop) {
  execute(loop.body);
  merge(m_state, std::exchange(m_continued, State()));
  if (loop.step) {
    evaluate(*loop.step);
  }
}

std::optional<CountedLoop> Interpreter::count(const LoopForm& form) {
  const Value start = read(form.counter);
  // Both are pure, but the loop might never get to its step.
  const bool certain = std::exchange(m_state.certain, false);
  const Value bound = evaluate(*form.bound);
  const Value amount = evaluate(*form.amount);
  m_state.certain = certain;
  const Interval distance = settled(ideal(Operator::subtract, bound, start)).range;
  if (!start.affine || !distance.is_point() || !amount.range.is_point()) {
    return std::nullopt;
  }
  const auto step = static_cast<std::int64_t>(form.descends ? -amount.range.low : amount.range.low);
  const auto trips = trips_to_cover(static_cast<std::int64_t>(distance.low), form.test, step);
  if (!trips) {
    return std::nullopt;
  }
  const CountedLoop loop{form.counter, *start.affine, step, *trips, form.jumps};
  const Interval values = start.range + travel(loop, loop.trips);
  const bool wraps =
      !exact_range(start.type).contains(values) || !exact_range(bound.type).contains(values);
  return wraps ? std::nullopt : std::optional(loop);
}

void Interpreter::note_loop(const Loop& loop, const std::optional<CountedLoop>& counted) {
  std::optional<CountedLoop>& known = m_analysis.loops[loop.id];
  if (!m_loop_seen[loop.id]) {
    m_loop_seen[loop.id] = true;
    known = counted;
  }
  if (known != counted || (known && !is_in_sight(known->start))) {
    m_unsteady_counters.insert(m_forms.of(loop)->counter);
  }
}

void Interpreter::drop_facts_of_uncounted_loops() {
  const auto is_unsteady = [&](const Affine& affine) {
    return std::ranges::any_of(
        affine.factors, [&](const auto& term) { return m_unsteady_counters.contains(term.first); });
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (std::optional<CountedLoop>& loop : m_analysis.loops) {
      if (loop && (m_unsteady_counters.contains(loop->counter) || is_unsteady(loop->start))) {
        changed |= m_unsteady_counters.insert(loop->counter).second;
        loop.reset();
      }
    }
  }
  for (ExpressionFacts& facts : m_analysis.expressions) {
    if (facts.affine && is_unsteady(*facts.affine)) {
      facts.affine.reset();
    }
  }
}

}  // namespace portune::stencil::abstract
