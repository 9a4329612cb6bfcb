#include "core/space/indexer.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/space/divisibility.hpp"
#include "core/space/key_table.hpp"
#include "core/space/residue.hpp"

namespace portune::space {
namespace {

/// What the search keeps for one variable. It builds one state of a variable at a time.
struct Level {
  /// The clauses that read the variable.
  std::vector<std::size_t> clauses;
  /// The clauses that tie the variable or its descendants to its ancestors.
  std::vector<std::pair<std::size_t, Residue>> residues;
  /// The divisibility clauses among `clauses`, and the values, if those can be solved for them.
  std::vector<std::pair<std::size_t, Divisibility>> divisibilities;
  std::vector<std::int64_t> integers;
  std::vector<Rank> all_ranks;
  KeyTable known_states;
  /// For the states in which a clause is faulty though none fails. Their counts are cut short,
  /// since it only matters whether any configuration reaches them.
  std::map<StateId, std::string> faults;

  // Of the state being built.
  std::vector<std::int64_t> key;
  std::vector<Demand> demands;
  std::vector<Rank> candidates;
  std::vector<StateId> child_states;
};

/// Nothing unless all values are small integers.
std::vector<std::int64_t> integers_of(const Domain& domain) {
  std::vector<std::int64_t> integers;
  for (Rank rank = 0; rank < domain.size(); ++rank) {
    const Interval value = Interval::of(expression::Datum::borrow(domain.value(rank)));
    if (!value.is_integer() || !value.is_point()) {
      return {};
    }
    integers.push_back(static_cast<std::int64_t>(value.low));
  }
  return integers;
}

/// Of assigning some siblings and their descendants.
struct Outcome {
  Count count = 0;
  const std::string* fault = nullptr;
};

/// A depth-first search that builds each state once, bisecting the variable's values until the
/// clauses are decided.
class Indexer {
 public:
  Indexer(std::span<const Domain> domains, std::span<const Clause> clauses, const Forest& parents,
          Budget& budget)
      : m_clauses(clauses),
        m_parents(parents),
        m_budget(budget),
        m_box(domains, budget),
        m_levels(domains.size()),
        m_layers(domains.size()),
        m_holds(clauses.size()) {
    for (std::size_t variable = 0; variable < domains.size(); ++variable) {
      const std::optional<std::size_t>& parent = parents[variable];
      (parent ? m_layers[*parent].children : m_roots).push_back(variable);
      Level& level = m_levels[variable];
      level.integers = integers_of(domains[variable]);
      level.all_ranks.resize(domains[variable].size());
      std::iota(level.all_ranks.begin(), level.all_ranks.end(), Rank{0});
    }
    for (std::size_t clause = 0; clause < clauses.size(); ++clause) {
      place(clause);
    }
  }

  Diagram run() && {
    const auto [verdict, faulty] = judge(m_top);
    const Outcome outcome = verdict == Verdict::fails ? Outcome{} : enter(m_roots, m_top);
    if (outcome.count == 0) {
      return {};
    }
    if (faulty != nullptr || outcome.fault != nullptr) {
      throw InputError(faulty != nullptr ? faulty->describe_fault(m_box) : *outcome.fault);
    }
    return {std::move(m_layers), std::move(m_roots)};
  }

 private:
  /// Ascending.
  using Candidates = std::span<const Rank>;

  /// Key words that no residue writes.
  static constexpr std::int64_t holds_already = std::numeric_limits<std::int64_t>::min();
  static constexpr std::size_t steps_per_lookup = 10;

  void place(std::size_t clause) {
    const std::vector<std::size_t> variables = m_clauses[clause].free_variables(m_box.domains());
    if (variables.empty()) {
      m_top.clauses.push_back(clause);
    }
    const auto divisibility = Divisibility::match(m_clauses[clause].tree(), m_box);
    for (const std::size_t variable : variables) {
      m_levels[variable].clauses.push_back(clause);
      if (divisibility && !m_levels[variable].integers.empty()) {
        m_levels[variable].divisibilities.emplace_back(clause, *divisibility);
      }
      for (std::optional level = variable; level && add_residue(*level, clause);) {
        level = m_parents[*level];
      }
    }
  }

  /// False if the level has the residue already, or the clause reads none of its ancestors.
  bool add_residue(std::size_t variable, std::size_t clause) {
    Level& level = m_levels[variable];
    if (!level.residues.empty() && level.residues.back().first == clause) {
      return false;
    }
    m_budget.spend(m_levels.size());
    Residue residue(m_clauses[clause].tree(), assigned_above(variable), m_box);
    if (residue.size() == 0) {
      return false;
    }
    m_budget.allocate(sizeof(Residue) + m_clauses[clause].tree().size * sizeof(std::int64_t));
    level.key.resize(level.key.size() + residue.size());
    level.residues.emplace_back(clause, std::move(residue));
    return true;
  }

  [[nodiscard]] std::vector<bool> assigned_above(std::size_t variable) const {
    std::vector<bool> assigned(m_levels.size());
    for (auto ancestor = m_parents[variable]; ancestor; ancestor = m_parents[*ancestor]) {
      assigned[*ancestor] = true;
    }
    return assigned;
  }

  /// For the values that the variable's ancestors have in the box.
  StateId state_of(std::size_t variable) {
    Level& level = m_levels[variable];
    write_key(level);
    m_budget.spend(steps_per_lookup + level.key.size());
    const auto [state, is_new] = level.known_states.insert(level.key);
    if (is_new) {
      m_budget.allocate(sizeof(State) + KeyTable::bytes_for(level.key));
      m_layers[variable].add_state();
      const std::size_t held_before = m_trail.size();
      if (const Candidates ranks = candidates(variable); !ranks.empty()) {
        scan(variable, ranks);
      }
      forget_after(held_before);
      m_box.widen(variable);
    }
    return state;
  }

  void write_key(Level& level) {
    std::span<std::int64_t> rest = level.key;
    for (const auto& [clause, residue] : level.residues) {
      const auto words = rest.first(residue.size());
      rest = rest.subspan(residue.size());
      if (m_holds[clause]) {
        std::ranges::fill(words, holds_already);
      } else if (!residue.write(m_box, words)) {
        std::ranges::fill(words, ++m_unique_word);
      }
    }
  }

  /// The values that divisibility allows.
  Candidates candidates(std::size_t variable) {
    Level& level = m_levels[variable];
    level.demands.clear();
    for (const auto& [clause, divisibility] : level.divisibilities) {
      const auto demand = m_holds[clause] ? std::nullopt : divisibility.demand_on(variable, m_box);
      if (demand && demand->sufficient) {
        note_holds(clause);
      }
      if (demand && (demand->kind != Demand::Kind::multiple || demand->number > 1)) {
        level.demands.push_back(*demand);
      }
    }
    if (level.demands.empty()) {
      return level.all_ranks;
    }
    select(level.demands, level.integers, level.candidates, m_budget);
    return level.candidates;
  }

  /// Adds the possible values among `ranks` to the variable's last state. False after a fault.
  bool scan(std::size_t variable, Candidates ranks) {
    m_box.narrow(variable, {ranks.front(), ranks.back() + 1});
    const std::size_t held_before = m_trail.size();
    const auto [verdict, faulty] = judge(m_levels[variable]);
    bool sound = true;
    if (verdict == Verdict::open && ranks.size() > 1) {
      sound = scan_parts(variable, ranks);
    } else if (verdict != Verdict::fails) {
      sound = descend(variable, ranks, faulty);
    }
    forget_after(held_before);
    return sound;
  }

  bool scan_parts(std::size_t variable, Candidates ranks) {
    // Halving so few values costs more verdicts than it saves.
    constexpr std::size_t few = 4;
    const std::size_t step = ranks.size() <= few ? 1 : (ranks.size() + 1) / 2;
    for (std::size_t first = 0; first < ranks.size(); first += step) {
      if (!scan(variable, ranks.subspan(first, std::min(step, ranks.size() - first)))) {
        return false;
      }
    }
    return true;
  }

  void note_holds(std::size_t clause) {
    m_holds[clause] = true;
    m_trail.push_back(clause);
  }

  void forget_after(std::size_t count) {
    for (; m_trail.size() > count; m_trail.pop_back()) {
      m_holds[m_trail.back()] = false;
    }
  }

  /// The joint verdict of the level's clauses, apart from a faulty one, which is returned.
  std::pair<Verdict, const Clause*> judge(const Level& level) {
    m_budget.spend(1 + level.clauses.size());
    Verdict joint = Verdict::holds;
    const Clause* faulty = nullptr;
    for (const std::size_t clause : level.clauses) {
      if (m_holds[clause]) {
        continue;
      }
      switch (m_clauses[clause].judge(m_box)) {
        case Verdict::fails:
          return {Verdict::fails, nullptr};
        case Verdict::holds:
          note_holds(clause);
          break;
        case Verdict::open:
          joint = Verdict::open;
          break;
        case Verdict::faulty:
          faulty = &m_clauses[clause];
          break;
      }
    }
    return {joint, faulty};
  }

  /// The children cannot tell the values in `ranks` apart.
  bool descend(std::size_t variable, Candidates ranks, const Clause* faulty) {
    Level& level = m_levels[variable];
    Layer& layer = m_layers[variable];
    const Outcome below = enter(layer.children, level);
    if (below.count == 0) {
      return true;
    }
    m_budget.allocate(layer.add_values(ranks, level.child_states, below.count));
    if (faulty == nullptr && below.fault == nullptr) {
      return true;
    }
    std::string fault = faulty != nullptr ? faulty->describe_fault(m_box) : *below.fault;
    m_budget.allocate(sizeof(*level.faults.begin()) + fault.size());
    level.faults.emplace(layer.states.size() - 1, std::move(fault));
    return false;
  }

  /// Finds the state of each child, and notes it in `parent`.
  Outcome enter(std::span<const std::size_t> children, Level& parent) {
    Outcome outcome{.count = 1};
    parent.child_states.clear();
    for (const std::size_t child : children) {
      const StateId state = parent.child_states.emplace_back(state_of(child));
      outcome.count = saturating_product(outcome.count, m_layers[child].states[state].count);
      if (outcome.count == 0) {
        break;
      }
      const auto& faults = m_levels[child].faults;
      if (const auto found = faults.find(state); found != faults.end()) {
        outcome.fault = &found->second;
      }
    }
    return outcome;
  }

  std::span<const Clause> m_clauses;
  const Forest& m_parents;
  Budget& m_budget;
  Box m_box;
  /// Above the roots, with the clauses that have no free variable.
  Level m_top;
  std::vector<Level> m_levels;
  std::vector<Layer> m_layers;
  std::vector<std::size_t> m_roots;
  /// Which clauses hold throughout the box, and the order in which they came to.
  std::vector<bool> m_holds;
  std::vector<std::size_t> m_trail;
  std::int64_t m_unique_word = holds_already;
};

}  // namespace

Diagram build_diagram(std::span<const Domain> domains, std::span<const Clause> clauses,
                      const Forest& parents, Budget& budget) {
  return Indexer(domains, clauses, parents, budget).run();
}

}  // namespace portune::space
