// scheduler_simulation [WORKERS [EVALUATIONS [STRATEGY]]]: the real scheduler and roster against
// simulated workers, whose evaluations take 0.5 to 2 s (1 s on average) and of which 1% die.
//
// The root is one serial resource. Whatever CPU time it really takes to decode messages, decide,
// store and encode is added to the simulated clock.

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <queue>
#include <vector>

#include "benchmarks/program.hpp"
#include "benchmarks/synthetic.hpp"
#include "core/results/run.hpp"
#include "core/support/cpu_time.hpp"
#include "core/support/overloaded.hpp"
#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/scheduler/scheduler.hpp"
#include "portune/random.hpp"

namespace portune::orchestrator {
namespace {

constexpr double latency_s = 1e-4;
constexpr std::uint32_t depth = 4;

struct SimulatedWorker {
  double evaluation_s = 1;
  double dies_at = INFINITY;
  /// The first is being measured.
  std::deque<worker::Job> jobs;
};

struct Event {
  enum class Kind : std::uint8_t { reaches_root, reaches_worker, evaluation_ends, heartbeat_due };

  double time = 0;
  Kind kind = Kind::reaches_root;
  Slot slot = 0;
  std::string message;

  bool operator<(const Event& other) const { return time > other.time; }
};

class Simulation {
 public:
  Simulation(std::uint32_t workers, std::uint64_t evaluations, const std::string& strategy)
      : m_evaluations(evaluations),
        m_space(benchmarks::synthetic_space()),
        m_scheduler(m_space, {.strategy = strategy, .budget = evaluations, .finals = false},
                    Seconds(30)),
        m_roster(workers + 1, default_lease) {
    m_scheduler.add_team();
    const double expected_s = static_cast<double>(evaluations) / workers;
    for (Slot slot = 0; slot < workers; ++slot) {
      m_workers.push_back({0.5 * std::pow(4, random_unit(1, slot)),
                           slot % 100 == 0 ? expected_s * random_unit(2, slot) : INFINITY});
      m_scheduler.add_device(0, depth);
      m_roster.hear(slot + 1, {});  // Its inventory.
      m_events.push({heartbeat_s * random_unit(3, slot), Event::Kind::heartbeat_due, slot});
    }
    m_run.add(ProblemRecord{.parameters = names_of(m_space.parameters())});
    m_run.add(DeviceRecord{});
    m_run.add(SessionRecord{});
  }

  void run() {
    serve_root(0, {});
    std::vector<Event> inbox;
    while (!m_scheduler.is_finished()) {
      // The root takes all that has arrived while it was busy.
      if (!inbox.empty() && m_events.top().time > m_root_free_at) {
        serve_root(m_root_free_at, std::exchange(inbox, {}));
        continue;
      }
      Event event = m_events.top();
      m_events.pop();
      if (event.kind == Event::Kind::reaches_root) {
        m_root_free_at = std::max(m_root_free_at, event.time);
        inbox.push_back(std::move(event));
      } else if (event.time < m_workers[event.slot].dies_at) {
        serve_worker(event);
      }
    }
    fmt::print("{} workers, {} results in {:.1f} s; ideal {:.1f} s: {:.1f}% of ideal throughput\n",
               m_workers.size(), m_run.result_count(), m_root_free_at, ideal_seconds(),
               100 * ideal_seconds() / m_root_free_at);
    fmt::print("the root was busy for {:.1f} s, {:.1f} us a result\n", m_root_busy_s,
               1e6 * m_root_busy_s / static_cast<double>(m_run.result_count()));
  }

 private:
  static constexpr double heartbeat_s = default_lease.count() / 4;

  void serve_root(double now, const std::vector<Event>& inbox) {
    const double start = cpu_time().count();
    for (const Event& event : inbox) {
      m_roster.hear(event.slot + 1, Seconds(now));
      std::visit(Overloaded{[&](worker::Completion done) { m_scheduler.receive(std::move(done)); },
                            [&](const worker::Returned& back) { m_scheduler.receive(back); },
                            [&](worker::Announcement next) { m_scheduler.receive(next); },
                            [](const auto&) {}},
                 wire::decode<worker::ToRoot>(event.message));
    }
    for (const Rank rank : m_roster.expire(Seconds(now))) {
      m_scheduler.leave(rank - 1, true);
    }
    Decisions decisions = m_scheduler.decide();
    for (Decisions::Result& result : decisions.results) {
      m_run.add(ResultRecord{.configuration = std::move(result.configuration),
                             .measurement = std::move(result.measurement)});
    }
    std::vector<Event> outbox;
    outbox.reserve(decisions.messages.size());
    for (const auto& [slot, message] : decisions.messages) {
      outbox.push_back({0, Event::Kind::reaches_worker, slot, wire::encode(message)});
    }
    const double busy_s = cpu_time().count() - start;

    m_root_busy_s += busy_s;
    m_root_free_at = now + busy_s;
    for (Event& event : outbox) {
      event.time = m_root_free_at + latency_s;
      m_events.push(std::move(event));
    }
  }

  void serve_worker(const Event& event) {
    SimulatedWorker& worker = m_workers[event.slot];
    const auto send = [&](const worker::ToRoot& message) {
      m_events.push(
          {event.time + latency_s, Event::Kind::reaches_root, event.slot, wire::encode(message)});
    };
    const bool was_idle = worker.jobs.empty();
    if (event.kind == Event::Kind::heartbeat_due) {
      send(worker::Heartbeat{});
      m_events.push({event.time + heartbeat_s, event.kind, event.slot});
    } else if (event.kind == Event::Kind::evaluation_ends) {
      send(benchmarks::synthetic_completion(event.slot, worker.jobs.front()));
      worker.jobs.pop_front();
    } else if (const auto message = wire::decode<worker::ToWorker>(event.message);
               const auto* lease = std::get_if<worker::Lease>(&message)) {
      worker.jobs.insert(worker.jobs.end(), lease->jobs.begin(), lease->jobs.end());
    } else if (const auto* recall = std::get_if<worker::Recall>(&message)) {
      worker::Returned returned{event.slot};
      for (; worker.jobs.size() > 1 && returned.jobs.size() != recall->count;
           worker.jobs.pop_back()) {
        returned.jobs.push_back(worker.jobs.back().id);
      }
      send(returned);
    }
    if (!worker.jobs.empty() && (was_idle || event.kind == Event::Kind::evaluation_ends)) {
      if (worker.jobs.front().announce) {
        send(worker::Announcement{event.slot, worker.jobs.front().id});
      }
      m_events.push({event.time + worker.evaluation_s, Event::Kind::evaluation_ends, event.slot});
    }
  }

  /// When the work would be done if every worker were busy for every moment of its life.
  [[nodiscard]] double ideal_seconds() const {
    double low = 0;
    double high = m_root_free_at;
    while (high - low > 1e-3) {
      const double middle = (low + high) / 2;
      double done = 0;
      for (const SimulatedWorker& worker : m_workers) {
        done += std::min(middle, worker.dies_at) / worker.evaluation_s;
      }
      (done < static_cast<double>(m_evaluations) ? low : high) = middle;
    }
    return low;
  }

  std::uint64_t m_evaluations;
  Space m_space;
  Scheduler m_scheduler;
  Roster m_roster;
  Run m_run;
  std::vector<SimulatedWorker> m_workers;
  std::priority_queue<Event> m_events;
  double m_root_free_at = 0;
  double m_root_busy_s = 0;
};

}  // namespace
}  // namespace portune::orchestrator

int main(int argc, char** argv) {
  using namespace portune;
  return benchmarks::run_main(argc, argv, [](const std::vector<std::string>& arguments) {
    const auto workers = benchmarks::count_argument(arguments, 0, 10'000);
    orchestrator::Simulation(static_cast<std::uint32_t>(workers),
                             benchmarks::count_argument(arguments, 1, 600 * workers),
                             arguments.size() > 2 ? arguments[2] : "random")
        .run();
  });
}
