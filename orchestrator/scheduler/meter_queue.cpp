#include "orchestrator/scheduler/meter_queue.hpp"

#include <algorithm>
#include <limits>

namespace portune::orchestrator {
namespace {

using analysis::Merit;

/// A time from the search may be too long by this share.
constexpr double time_noise = 0.01;

/// Of a point that lacks a metric which no reading gives.
constexpr Merit no_merit{.excess = std::numeric_limits<double>::infinity()};

CorrectedEstimate::Subject power_subject(PointIndex point, const Figures& figures,
                                         MeterQueue::Modelled modelled) {
  return {point, figures.at(metric::time), modelled.power_w, modelled.counted};
}

CorrectedEstimate::Subject energy_subject(PointIndex point, const Figures& figures,
                                          MeterQueue::Modelled modelled) {
  const double time_ms = figures.at(metric::time);
  return {point, time_ms, modelled.power_w * time_ms / 1e3, modelled.counted};
}

}  // namespace

MeterQueue::MeterQueue(const Space& space, const analysis::Goal& goal, bool takes_all)
    : m_space(space),
      m_goal(goal),
      m_takes_all(takes_all),
      m_lattice(space),
      m_encoding(m_lattice),
      m_energy(m_encoding),
      m_power(m_encoding) {}

std::vector<MeterQueue::Estimated> MeterQueue::record(PointIndex point, Figures figures,
                                                      Modelled modelled) {
  const bool was_in_hand = m_in_hand.contains(point);
  forget(point);
  if (!figures.contains(metric::energy)) {
    m_unread[point] = {std::move(figures), modelled};
    if (was_in_hand) {
      m_unreadable.insert(point);
    }
    return sift({point});
  }
  m_energy.learn(energy_subject(point, figures, modelled), figures.at(metric::energy));
  if (figures.contains(metric::power)) {
    m_power.learn(power_subject(point, figures, modelled), figures.at(metric::power));
  }
  count_reading(figures);
  m_read[point] = std::move(figures);
  return sift(empty_queue());
}

bool MeterQueue::reconsider() {
  m_pace = m_pace == Pace::deferred ? Pace::prompt : m_pace;
  m_queue.clear();
  std::vector<PointIndex> points;
  for (const auto& [point, timed] : m_unread) {
    if (!m_in_hand.contains(point)) {
      points.push_back(point);
    }
  }
  sift(points);
  return has_one_due();
}

std::optional<PointIndex> MeterQueue::take(std::size_t most) {
  if (m_in_hand.size() >= most || !has_one_due()) {
    return std::nullopt;
  }
  const PointIndex point = m_queue.extract(m_queue.begin()).value().second;
  m_in_hand.insert(point);
  m_results_at_take = m_unread.size() + m_read.size();
  return point;
}

bool MeterQueue::has_one_due() const {
  if (m_queue.empty() ||
      (m_pace == Pace::deferred && m_unread.size() + m_read.size() < 2 * m_results_at_take)) {
    return false;
  }
  return m_pace == Pace::prompt || !m_best || m_queue.begin()->first < *m_best;
}

void MeterQueue::forget(PointIndex point) {
  m_in_hand.erase(point);
  if (m_unread.erase(point) > 0) {
    std::erase_if(m_queue, [&](const auto& queued) { return queued.second == point; });
  }
  if (m_read.erase(point) > 0) {
    m_best.reset();
    m_front = {};
    for (const auto& [other, figures] : m_read) {
      count_reading(figures);
    }
  }
}

void MeterQueue::count_reading(const Figures& figures) {
  m_front.add({figures.at(metric::time), figures.at(metric::energy)});
  if (const std::optional<Merit> merit = m_goal.merit_of(figures)) {
    m_best = std::min(m_best.value_or(*merit), *merit);
  }
}

std::vector<PointIndex> MeterQueue::empty_queue() {
  std::vector<PointIndex> points;
  for (const auto& [merit, point] : std::exchange(m_queue, {})) {
    points.push_back(point);
  }
  return points;
}

std::vector<MeterQueue::Estimated> MeterQueue::sift(const std::vector<PointIndex>& points) {
  std::vector<Estimated> passed_over;
  for (Outlook& outlook : outlooks(points)) {
    if (!m_unreadable.contains(outlook.point) &&
        (m_takes_all || outlook.point == m_insisted || is_promising(outlook))) {
      m_queue.emplace(m_goal.merit_of(outlook.likely).value_or(no_merit), outlook.point);
    } else {
      passed_over.push_back({outlook.point, std::move(outlook.likely)});
    }
  }
  return passed_over;
}

std::vector<MeterQueue::Outlook> MeterQueue::outlooks(const std::vector<PointIndex>& points) {
  std::vector<Outlook> all;
  all.reserve(points.size());
  for (const PointIndex point : points) {
    const Figures& figures = m_unread.at(point).figures;
    all.push_back({point, figures, figures, figures});
  }
  const auto fill_in = [&](const char* name, CorrectedEstimate& estimate, auto subject_of) {
    std::vector<CorrectedEstimate::Subject> subjects;
    for (const PointIndex point : points) {
      const Timed& timed = m_unread.at(point);
      subjects.push_back(subject_of(point, timed.figures, timed.modelled));
    }
    for (auto outlook = all.begin();
         const auto& [low, likely, high] : estimate.estimate(subjects)) {
      outlook->low[name] = low;
      outlook->likely[name] = likely;
      outlook->high[name] = high;
      ++outlook;
    }
  };
  fill_in(metric::energy, m_energy, energy_subject);
  if (m_goal.inputs().contains(metric::power)) {
    fill_in(metric::power, m_power, power_subject);
  }
  for (Outlook& outlook : all) {
    derive(outlook.point, outlook.likely);
  }
  return all;
}

void MeterQueue::derive(PointIndex point, Figures& figures) const {
  if (!m_goal.derived().definitions().empty()) {
    m_goal.derived().evaluate(m_space.at(point), figures);
  }
}

bool MeterQueue::is_promising(Outlook outlook) const {
  const auto could_win = [&](Figures& figures) {
    figures.at(metric::time) *= 1 - time_noise;
    derive(outlook.point, figures);
    const std::optional<Merit> merit = m_goal.merit_of(figures);
    return merit && (!m_best || *merit < *m_best);
  };
  // A limit may be a floor as well as a ceiling.
  return could_win(outlook.low) || could_win(outlook.likely) || could_win(outlook.high) ||
         m_front.would_take({outlook.low.at(metric::time), outlook.low.at(metric::energy)});
}

}  // namespace portune::orchestrator
