// The default strategy: expected improvement under a Gaussian process that also hears other runs.

#include <algorithm>
#include <array>
#include <map>

#include "orchestrator/strategies/auto/beliefs.hpp"
#include "orchestrator/strategies/auto/speed_model.hpp"
#include "orchestrator/strategies/auto/stopping_rule.hpp"
#include "orchestrator/strategies/random_order.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {
namespace {

/// Without advisers, the model is not asked before there are so many results.
constexpr std::size_t opening_results = 6;
/// Each opening point is the likeliest of so many random ones.
constexpr std::size_t opening_draws = 10;
/// So many points use up what advisers know. Then the two stances take turns.
constexpr std::uint64_t trusting_turns = 12;

class AutoSearch final : public Strategy {
 public:
  explicit AutoSearch(const SearchContext& context)
      : m_trials(context.trials),
        m_stops_itself(!context.budget),
        m_lattice(context.space),
        m_encoding(m_lattice),
        m_dice(context.seed),
        m_random(context.space.size(), m_dice.bits()),
        m_stopping(m_lattice, m_trials),
        m_panel(context, m_encoding) {}

  std::optional<PointIndex> ask() override {
    if (m_stops_itself && m_stopping.is_out_of_patience()) {
      return first_untaken(m_stopping.last_checks());
    }
    if (m_proposals_left == 0) {
      plan();
    }
    --m_proposals_left;
    while (!m_planned.empty()) {
      const PointIndex point = m_planned.back();
      m_planned.pop_back();
      if (!m_trials.is_taken(point)) {
        return point;
      }
    }
    return m_random.next_untaken(m_trials);
  }

  void tell(const Trial& trial) override { m_stopping.tell(trial); }

  [[nodiscard]] std::optional<std::uint64_t> horizon() const override {
    return m_stops_itself ? std::optional(m_stopping.horizon()) : std::nullopt;
  }
  [[nodiscard]] std::string reason_to_stop() const override { return m_stopping.reason(); }

 private:
  void plan() {
    if (m_panel.refresh(m_dice)) {
      m_models.clear();
    }
    m_proposals_left = 1;
    if (const std::optional<PointIndex> tip = first_untaken(m_panel.tips())) {
      m_planned = {*tip};
    } else if (m_panel.size() == 0 && m_trials.results().size() < opening_results) {
      m_planned = {likely_point()};
    } else if (m_panel.size() == 0 && m_trials.best() == nullptr) {
      m_planned.clear();
    } else {
      m_planned = model_in_turn().promising_points(m_trials, m_dice);
      std::ranges::reverse(m_planned);
      m_proposals_left = proposals_per_fit();
    }
  }

  /// Of a few random points, the one that the beliefs favour.
  [[nodiscard]] PointIndex likely_point() {
    std::array<PointIndex, opening_draws> points{};
    std::ranges::generate(points, [this] { return m_dice.below(m_lattice.space().size()); });
    const std::vector<double> means =
        analysis::GaussianProcess(beliefs_about(m_encoding)).predict_means(m_encoding.rows(points));
    return points.at(static_cast<std::size_t>(std::ranges::max_element(means) - means.begin()));
  }

  [[nodiscard]] SpeedModel& model_in_turn() {
    const bool takes_turns = m_panel.size() > 0 && m_trials.taken() >= trusting_turns;
    const Stance stance = takes_turns && m_turns++ % 2 == 0 ? Stance::sceptical : Stance::trusting;
    return m_models.try_emplace(stance, m_encoding, m_panel, stance).first->second;
  }

  /// One more result changes the model the less, the more it has or is waiting for. With thousands
  /// in flight, a fit's points run out and the rest are random, which keeps the root up with them.
  [[nodiscard]] std::size_t proposals_per_fit() const {
    constexpr std::size_t results_per_proposal = 100;
    constexpr std::size_t awaited_per_proposal = 16;
    constexpr std::size_t most_for_results = 150;
    return 1 + std::min(m_trials.results().size() / results_per_proposal, most_for_results) +
           m_trials.in_flight().size() / awaited_per_proposal;
  }

  [[nodiscard]] std::optional<PointIndex> first_untaken(std::span<const PointIndex> points) const {
    const auto found = std::ranges::find_if(
        points, [this](PointIndex point) { return !m_trials.is_taken(point); });
    return found != points.end() ? std::optional(*found) : std::nullopt;
  }

  const Trials& m_trials;
  bool m_stops_itself;
  Lattice m_lattice;
  Encoding m_encoding;
  Dice m_dice;
  RandomOrder m_random;
  StoppingRule m_stopping;
  Panel m_panel;
  std::map<Stance, SpeedModel> m_models;
  std::uint64_t m_turns = 0;
  /// Best last.
  std::vector<PointIndex> m_planned;
  /// Until it plans again.
  std::size_t m_proposals_left = 0;
};

}  // namespace

StrategyType auto_search() {
  return {.name = "auto", .make = from_context<AutoSearch>, .uses_priors = true};
}

}  // namespace portune::orchestrator
