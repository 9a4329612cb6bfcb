#include "worker/rank/lane.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace portune::worker {
namespace {

reply::Failed failure_from(const Demise& demise) {
  reply::Failed failed{.reason = at_launch(demise.last.launch, demise.description),
                       .candidate = demise.last.candidate,
                       .spoilt = true,
                       .in_doubt = demise.cause == Demise::Cause::killed};
  if (demise.cause == Demise::Cause::timed_out) {
    failed.status = Status::timeout;
  } else if (demise.last.activity == Activity::compiling) {
    failed.status = Status::compile_failed;
    failed.in_doubt = true;
  }
  return failed;
}

}  // namespace

bool Lane::Task::is_built() const {
  return !orders.empty() &&
         std::ranges::all_of(orders, [](const auto& order) { return order->built != nullptr; });
}

Lane::Lane(const Node& node, PlacedDevice device, std::vector<ToRoot>& outbox, Veterans* veterans)
    : m_node(node),
      m_device(std::move(device)),
      m_outbox(outbox),
      m_pool(node, m_device, veterans),
      m_post(node, m_device, veterans),
      m_baseline(node, m_pool) {}

Lane::~Lane() { for_each_child(&Child::kill); }

void Lane::accept(const Lease& lease) {
  m_to_beat.kernels_ms = std::min(m_to_beat.kernels_ms, lease.to_beat.kernels_ms);
  m_to_beat.host_ms = std::min(m_to_beat.host_ms, lease.to_beat.host_ms);
  for (const Job& job : lease.jobs) {
    const bool urgent = job.kind != Job::Kind::search;
    const auto place = urgent ? std::ranges::find(m_tasks, false, &Task::committed) : m_tasks.end();
    Task& task = *m_tasks.insert(place, {job});
    if (!job.announce) {
      order_builds(task, urgent);
    }
  }
}

void Lane::accept(const Recall& recall) {
  Returned returned{m_device.slot};
  // From the back, where the least work has been done.
  for (auto task = m_tasks.end();
       task != m_tasks.begin() && returned.jobs.size() != recall.count;) {
    --task;
    const bool in_hand = recall.count && !task->orders.empty() && task->orders.front()->in_hand;
    if (task->job.kind == Job::Kind::search && !task->announced && !task->committed && !in_hand) {
      returned.jobs.push_back(task->job.id);
      task = m_tasks.erase(task);
    }
  }
  m_outbox.emplace_back(std::move(returned));
}

void Lane::accept(const Clearance& clearance) {
  const auto task = std::ranges::find_if(m_tasks, &Task::announced);
  if (task != m_tasks.end() && task->job.id == clearance.job && task->orders.empty()) {
    order_builds(*task, true);
  }
}

void Lane::stand_down() {
  m_pool.stand_down();
  m_post.stand_down();
}

void Lane::advance() {
  std::vector<std::string> notes;
  if (std::optional<Outcome> outcome = m_post.poll(m_costs, notes)) {
    receive(std::move(*outcome));
  }
  for (std::string& note : notes) {
    tell(std::move(note));
  }
  m_pool.collect(m_costs);
  // A device that is given nothing, as when a finished run is resumed, starts no process.
  if (!m_tasks.empty()) {
    m_post.staff();
    m_pool.hand_out();
    // The root keeps a device topped up for as long as it has work.
    m_pool.shrink_to(m_tasks.size() + 1);
  }
  report_failed_builds();
  if (m_post.is_idle()) {
    launch_next();
  }
  announce_next();
}

bool Lane::seat(const devices::Cores& free) {
  const bool compilers_seated = m_pool.seat(free);
  return m_post.seat(free) && compilers_seated;
}

bool Lane::is_card_at_work() const {
  return !m_device.info.is_cpu() && (m_pool.is_working() || m_post.is_working());
}

void Lane::for_each_child(const std::function<void(const Child&)>& visit) const {
  m_pool.for_each_child(visit);
  m_post.for_each_child(visit);
}

void Lane::order_builds(Task& task, bool urgent) {
  for (const Values& configuration : task.job.configurations) {
    task.orders.push_back(m_pool.order(configuration, urgent));
  }
}

// One at a time, and before its build, which can take a node down as well as its launch can.
void Lane::announce_next() {
  const auto task = std::ranges::find_if(m_tasks, [](const Task& any) { return any.job.announce; });
  if (task != m_tasks.end() && std::ranges::none_of(m_tasks, &Task::announced)) {
    task->announced = true;
    m_outbox.emplace_back(Announcement{m_device.slot, task->job.id});
  }
}

void Lane::report_failed_builds() {
  for (auto next = m_tasks.begin(); next != m_tasks.end();) {
    const auto task = next++;
    const auto failed = std::ranges::find_if(task->orders, [](const auto& order) {
      return order->built && order->built->measurement.status != Status::ok;
    });
    if (failed != task->orders.end()) {
      const auto index = static_cast<std::uint32_t>(failed - task->orders.begin());
      complete(task, {{index, (*failed)->built->measurement}});
    }
  }
}

void Lane::launch_next() {
  const auto task = std::ranges::find_if(m_tasks, &Task::is_built);
  const std::optional<Candidate> baseline = m_baseline.candidate();
  m_adopting = m_baseline.is_wanted() && m_post.lacks_baseline();
  if (task == m_tasks.end() || (m_adopting && !baseline)) {
    m_post.give_up_turn();
    return;
  }
  if (!m_post.take_turn(task->job.kind == Job::Kind::race && !m_adopting)) {
    return;
  }
  m_tasks.splice(m_tasks.begin(), m_tasks, task);
  task->committed = true;
  m_post.ask(m_adopting && baseline ? request::AdoptBaseline{*baseline} : request_for(*task));
}

Request Lane::request_for(const Task& task) const {
  std::vector<Candidate> candidates;
  candidates.reserve(task.orders.size());
  for (const auto& order : task.orders) {
    candidates.push_back({order->configuration, order->built->binaries});
  }
  if (task.job.kind == Job::Kind::race) {
    return request::Race{std::move(candidates), task.job.meter};
  }
  // Against a time of zero, a checkup stops sampling as soon as any loser would.
  const TimesToBeat to_beat = task.job.kind == Job::Kind::checkup ? TimesToBeat{0, 0} : m_to_beat;
  // A time that goes with an energy reading must be precise, however slow it is.
  return request::Measure{std::move(candidates.front()), task.job.meter ? TimesToBeat() : to_beat,
                          task.job.meter};
}

void Lane::receive(Outcome outcome) {
  (m_adopting ? m_costs.preparing : m_costs.verifying) += m_post.time_taken();
  const auto* demise = std::get_if<Demise>(&outcome);
  Reply reply = demise != nullptr ? failure_from(*demise) : reply_or_throw(std::move(outcome));

  if (const auto* failed = std::get_if<reply::Failed>(&reply)) {
    receive_failure(*failed);
  } else if (auto* measured = std::get_if<reply::Measured>(&reply)) {
    m_costs.verifying -= measured->timing;
    m_costs.timing += measured->timing;
    std::vector<Finding> findings;
    for (Measurement& measurement : measured->measurements) {
      // Otherwise only the root can tell whether this is the time to beat.
      if (m_node.settings().fastest_wins) {
        m_to_beat.kernels_ms = std::min(m_to_beat.kernels_ms, measurement.time_ms);
      }
      findings.push_back({static_cast<std::uint32_t>(findings.size()), std::move(measurement)});
    }
    complete(m_tasks.begin(), std::move(findings));
  } else if (auto* adopted = std::get_if<reply::Done>(&reply)) {
    m_post.note_baseline_adopted();
    if (std::optional<std::string> note = m_baseline.accept()) {
      tell(std::move(*note));
    }
    for (std::string& note : adopted->notes) {
      tell(std::move(note));
    }
  } else {
    throw DeviceUnusable(
        DeviceLost::Cause::no_baseline,
        fmt::format("nothing can be verified: an output has no reference, and the default "
                    "configuration fails ({}). Give a reference, or defaults that work",
                    m_baseline.first_failure()));
  }
}

void Lane::receive_failure(const reply::Failed& failed) {
  if (failed.spoilt) {
    m_post.vacate();
  }
  Task& task = m_tasks.front();
  if (failed.in_doubt && ++task.attempts < most_attempts) {
    return;
  }
  if (m_adopting) {
    task.attempts = 0;
    m_baseline.reject(failed.status, failed.reason);
  } else {
    const auto last = static_cast<std::uint32_t>(task.orders.size() - 1);
    complete(m_tasks.begin(), {{std::min(failed.candidate, last),
                                Measurement::failure(failed.status, failed.reason)}});
  }
}

void Lane::complete(Tasks::iterator task, std::vector<Finding> findings) {
  // To a compiler, a full disk looks like a fault in the configuration.
  if (const Status status = findings.front().measurement.status;
      status == Status::compile_failed || status == Status::runtime_failed) {
    if (const std::optional<std::string> shortage = shortage_of_room(m_node.scratch())) {
      throw DeviceUnusable(DeviceLost::Cause::system, *shortage);
    }
  }
  Completion completion{m_device.slot, task->job.id, std::move(findings),
                        std::exchange(m_costs, {})};
  for (Finding& finding : completion.findings) {
    const reply::Built& built = *task->orders[finding.index]->built;
    finding.measurement.compile_ms = built.measurement.compile_ms;
    completion.kept = built.kept;
  }
  m_outbox.emplace_back(std::move(completion));
  m_tasks.erase(task);
}

void Lane::tell(std::string note) { m_outbox.emplace_back(Notice{m_device.slot, std::move(note)}); }

}  // namespace portune::worker
